package memberlog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"fixvenue/internal/audit/message"
	"fixvenue/spec/fix"
)

func build(body string) string {
	return string(fix.Build("FIX.4.4", []byte(strings.ReplaceAll(body, " ", "\x01")+"\x01")))
}

var (
	order  = build("35=D 34=2 49=A 56=V 52=20270104-09:00:01.000 11=é|b 58=FIX.4.4 110=100")
	report = build("35=8 34=2 49=V 56=A 52=20270104-09:00:01.002 11=x")
)

func spell(raw, delimiter string) string { return strings.ReplaceAll(raw, "\x01", delimiter) }

func read(t testing.TB, log string) (raws []string, lines []int, problems []string) {
	t.Helper()
	err := Read(t.Context(), strings.NewReader(log), func(m *message.Message) error {
		raws, lines = append(raws, string(m.Raw)), append(lines, m.Line)
		return nil
	}, func(p Problem) { problems = append(problems, p.String()) })
	if err != nil {
		t.Fatal(err)
	}
	return raws, lines, problems
}

func TestEveryWayOfKeepingALogGivesTheWiresBytes(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(order + "\r\n" + report)
	logs := map[string]string{
		"as on the wire":    order + report,
		"QuickFIX":          "20270104-09:00:01.000 : " + order + "\r\n20270104-09:00:01.003 : " + report + "\r\n",
		"log4j":             "09:00:01,000 INFO [main] 58=FIX (" + order + ")\n\n  \n09:00:01,003 INFO (" + report + ")",
		"a byte order mark": "\ufeff" + order + "\r" + report,
		"UTF-16":            utf16,
		"trimmed":           strings.TrimSuffix(spell(order, "|"), "|") + "\n" + strings.TrimSuffix(report, "\x01"),
		"wrapped":           spell(order[:40], "^A") + "\r\n" + spell(order[40:], "^A") + "\r\n" + report[:len(report)-3] + "\n" + report[len(report)-3:],
		"a field to a line": spell(order+report, "\n"),
	}
	for _, delimiter := range []string{"|", "^A", "<SOH>", `\x01`, `\u0001`, " | ", "␁", ";"} {
		logs[delimiter] = spell(order+"\n"+report, delimiter)
		logs[delimiter+" on one line"] = spell(order+report, delimiter)
	}
	for name, log := range logs {
		if raws, _, problems := read(t, log); !slices.Equal(raws, []string{order, report}) || problems != nil {
			t.Errorf("%s: %q, %q", name, raws, problems)
		}
	}
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	multiline := build("35=B 95=3 96=a\nb")
	_, lines, problems := read(t, strings.Join([]string{
		"Session started", multiline, order[:50], strings.Replace(report, "11=x", "11=y", 1), strings.Replace(report, "11=x", "11=xx", 1),
		order[20:], order[20:] + report, report + " and more", report,
	}, "\n"))
	want := []string{
		"line 1: there is no FIX message here",
		"line 4: the message is damaged: cut short, with no CheckSum",
		"line 5: the message is damaged: wrong CheckSum",
		"line 6: the message is damaged: wrong BodyLength",
		"line 7: these FIX fields do not begin with BeginString (8) and BodyLength (9)",
		"line 8: part of a message comes before the one on this line",
		"line 9: text after the message was passed over",
	}
	if diff := cmp.Diff(want, problems); diff != "" || !slices.Equal(lines, []int{2, 4, 5, 6, 8, 9, 10}) {
		t.Errorf("messages at lines %v; problems (-want +got):\n%s", lines, diff)
	}
}

func TestPasswordsAreMaskedHoweverTheLogIsDamaged(t *testing.T) {
	logon := build("35=A 34=1 553=me 554=hunter2 925=hun|ter2 95=7 96=hunter2")
	for _, delimiter := range []string{"\x01", "|", "^A"} {
		whole := spell(logon, delimiter)
		for cut := range len(whole) {
			for _, log := range []string{whole[:cut], whole[cut:] + whole, whole[:cut] + "\n" + whole[cut:], whole[:cut] + whole} {
				var shown strings.Builder
				_ = Read(t.Context(), strings.NewReader(log), func(m *message.Message) error {
					_, err := fmt.Fprintf(&shown, "%s %s", m.Prefix, m.Raw)
					return err
				}, func(p Problem) { shown.WriteString(p.What) })
				if strings.Contains(shown.String(), "hun") || strings.Contains(shown.String(), "ter2") {
					t.Fatalf("%q shows as %q", log, &shown)
				}
			}
		}
	}
}

func TestALogLongerThanTheWindow(t *testing.T) {
	const count = 40_000
	raws, _, problems := read(t, strings.Repeat(spell(order, "|"), count))
	if len(raws) != count || len(slices.Compact(raws)) != 1 || problems != nil {
		t.Errorf("read %d messages, with problems %q", len(raws), problems)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(order + "\n" + spell(report, "|"))
	f.Add("8=FIX.4.4\n9=5\n10=0")
	f.Add(spell(order, "\r"))
	f.Fuzz(func(t *testing.T, text string) {
		log := "\n" + text + "\n" // with no byte order mark
		raws, lines, problems := read(t, log+report)
		if last := len(raws) - 1; last < 0 || raws[last] != report || lines[last] != 1+countLines([]byte(log)) {
			t.Errorf("after %q, a sound message was lost or misplaced: %q on lines %v", text, raws, lines)
		}
		if len(raws)+len(problems) == 1 && strings.Contains(text, "35=") {
			t.Errorf("%q was passed over in silence", text)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, delimiter := range map[string]string{"SOH": "\x01", "pipe": "|"} {
		log := strings.Repeat("20270104-09:00:01.000 : "+spell(order, delimiter)+"\n", 100_000)
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(int64(len(log))); b.Loop(); {
				if err := Read(b.Context(), strings.NewReader(log), func(*message.Message) error { return nil }, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
