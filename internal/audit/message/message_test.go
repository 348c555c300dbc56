package message

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fixvenue/internal/audit/sheet"
)

func sample(fields string) *Message {
	return &Message{Time: 1_799_071_200_000_000_042, Session: []byte("ALICE"), Firm: "ACME", Direction: In, Raw: []byte(strings.ReplaceAll(fields, "|", "\x01"))}
}

func printed(style Style, m *Message) string {
	var out strings.Builder
	p := style.Printer(&out)
	_, _ = p.Print(m), p.Flush()
	return out.String()
}

func TestFormats(t *testing.T) {
	m := sample("8=FIX.4.4|35=D|34=7|11==1+1|54=1|44=-2|15=USD|9999=\x1b|58=x Side=Sell|")
	for style, want := range map[Style]string{
		{Format: sheet.Table}:         `2027-01-04 14:00:00.000000042  ALICE    in         7    NewOrderSingle  ClOrdID==1+1 Side=Buy Price=-2 Currency=USD 9999=\x1b Text="x Side=Sell"`,
		{Format: sheet.CSV}:           `2027-01-04T14:00:00.000000042Z,ALICE,ACME,in,7,D,NewOrderSingle,,'=1+1,,,,Buy,,-2,,,,,x Side=Sell,8=FIX.4.4|35=D|34=7|11==1+1|54=1|44=-2|15=USD|9999=\x1b|58=x Side=Sell|`,
		{Format: Raw}:                 string(m.Raw),
		{Format: QuickFIX}:            "20270104-14:00:00.000000042 : " + string(m.Raw),
		{Format: Raw, Terminal: true}: `8=FIX.4.4|35=D|34=7|11==1+1|54=1|44=-2|15=USD|9999=\x1b|58=x Side=Sell|`,
	} {
		if got := printed(style, m); !strings.HasSuffix("\n"+got, "\n"+want+"\n") {
			t.Errorf("%+v:\n%swant\n%s", style, got, want)
		}
	}
}

func TestJSONKeepsEveryByte(t *testing.T) {
	m := sample("35=D|54=1|58=\"\\\u202e|junk|")
	var row struct {
		Raw       string
		RawBase64 []byte `json:"raw_base64"`
		Fields    []Field
	}
	err := json.Unmarshal([]byte(printed(Style{Format: sheet.JSONL}, m)), &row)
	if err != nil || row.Raw != string(m.Raw) || !slices.Equal(row.Fields, Fields(m.Raw)) || row.Fields[1] != (Field{54, "Side", "1", "Buy"}) {
		t.Errorf("got %+v, %v", row, err)
	}
	m = sample("58=\xff|")
	if err := json.Unmarshal([]byte(printed(Style{Format: sheet.JSONL}, m)), &row); err != nil || string(row.RawBase64) != string(m.Raw) {
		t.Errorf("got %+v, %v", row, err)
	}
}

func TestFilter(t *testing.T) {
	m := sample("35=G|11=b|41=a|55=AAPL|54=1|154=2|95=6|96=|55=X||")
	for _, c := range []struct {
		words Words
		want  bool
	}{
		{Words{Types: []string{"D", "replaces"}, Direction: "Inbound", ClOrdIDs: []string{"a"}}, true},
		{Words{Types: []string{"order cancel replace request"}, Tags: []string{"side=buy", "54=2"}}, true},
		{Words{Types: []string{"g"}}, false},
		{Words{Tags: []string{"54=2"}}, false},
		{Words{Tags: []string{"54=1", "11=a"}}, false},
		{Words{Symbols: []string{"AAP"}}, false},
		{Words{Symbols: []string{"X"}}, false},
		{Words{Text: "AAP"}, true},
		{Words{Direction: "out"}, false},
	} {
		if f, err := c.words.Filter(); err != nil || f.Picks(m) != c.want {
			t.Errorf("%+v: %v, want %v", c.words, err, c.want)
		}
	}
	for _, words := range []Words{{Types: []string{"orderr"}}, {Tags: []string{"Sid=1"}}, {Tags: []string{"54"}}, {Tags: []string{"Side=Bye"}}, {Direction: "up"}} {
		if _, err := words.Filter(); err == nil {
			t.Errorf("%+v was not refused", words)
		}
	}
}

func TestPipelinePrintsAReusedMessageAsAPrinterDoes(t *testing.T) {
	for _, format := range Formats {
		for _, count := range []int{0, 2000} {
			var got, want strings.Builder
			style, m := Style{Format: format}, sample("")
			piped, plain := style.Pipeline(&got), style.Printer(&want)
			for i := range count {
				m.Raw = fmt.Appendf(m.Raw[:0], "34=%d\x0158=%1000s", 1000+i, "")
				_, _ = piped.Print(m), plain.Print(m)
			}
			if err := piped.Flush(); err != nil || plain.Flush() != nil || got.String() != want.String() {
				t.Errorf("%s: printed %d bytes of %d: %v", format, got.Len(), want.Len(), err)
			}
		}
	}
}
