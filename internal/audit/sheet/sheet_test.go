package sheet

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

func write(format Format, texts ...string) string {
	var out strings.Builder
	w := New(&out, format, time.FixedZone("EST", -5*3600), "time", "text", "price", "order_id")
	for _, text := range texts {
		w.Time(1_799_071_200_000_000_042)
		w.String(text)
		w.Decimal(-150_000_000)
		w.ID(0)
		_ = w.End()
	}
	_ = w.Flush()
	return out.String()
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		Table: `TIME (EST)                           TEXT       PRICE  ORDER ID
2027-01-04 09:00:00.000000042-05:00  日本       -1.5
2027-01-04 09:00:00.000000042-05:00  =\x1b[2J,  -1.5
`,
		CSV: `time,text,price,order_id
2027-01-04T09:00:00.000000042-05:00,日本,-1.5,
2027-01-04T09:00:00.000000042-05:00,"'=\x1b[2J,",-1.5,
`,
		JSONL: `{"time":"2027-01-04T09:00:00.000000042-05:00","text":"日本","price":"-1.5"}
{"time":"2027-01-04T09:00:00.000000042-05:00","text":"=\u001b[2J,","price":"-1.5"}
`,
	} {
		if got := write(format, "日本", "=\x1b[2J,"); got != want {
			t.Errorf("%s:\n%swant\n%s", format, got, want)
		}
	}
}

func TestOnlyNumbersMayStartWithASign(t *testing.T) {
	for text, want := range map[string]string{
		"-12.5": "-12.5", "-1+1": "'-1+1", "-1.2.3": "'-1.2.3", "-": "'-", "+1": "'+1", "@SUM(A1)": "'@SUM(A1)",
		"\t=1": `\x09=1`, "  =1": "'  =1", "a=1": "a=1", "a\u202eb": `a\u202eb`,
	} {
		if got := string(appendCSV(nil, []byte(text))); got != want {
			t.Errorf("%q is written as %s, want %s", text, got, want)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"a\"b\\", "\xff\xc2", "\u009b31m\u2066", "a\r\nb", "\U000e0041😀", "\x7f\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{Table, CSV, JSONL} {
			out := strings.Replace(strings.TrimSuffix(write(format, text), "\n"), "\n", "", 1)
			if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Errorf("%s: %q", format, out)
			}
		}
		var row struct{ Text string }
		if err := json.Unmarshal([]byte(write(JSONL, text)), &row); err != nil || row.Text != string([]rune(text)) {
			t.Errorf("JSON gives back %q, %v", row.Text, err)
		}
		if rows, err := csv.NewReader(strings.NewReader(write(CSV, text))).ReadAll(); err != nil || len(rows) != 2 {
			t.Errorf("CSV gives back %q, %v", rows, err)
		}
	})
}
