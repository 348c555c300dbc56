package fix_test

import (
	"strings"
	"testing"
	"time"

	"fixvenue/spec/fix"
)

// Messages in these tests are written with "|" for the delimiter.
const (
	stamp  = "20260102-03:04:05.678"
	header = "34=7|49=ALICE|56=VENUE|52=" + stamp + "|"
	terms  = "11=a|55=X|54=1|40=2|60=" + stamp + "|"
	order  = "35=D|" + header + terms + "38=10|44=99.5|"
	logon  = "35=A|" + header + "98=0|108=30|"
)

var now = time.Date(2026, 1, 2, 3, 4, 5, 678_901_234, time.UTC)

func wire(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\x01")) }

func readable(message []byte) string { return strings.ReplaceAll(string(message), "\x01", "|") }

func build(d fix.Dialect, body string) []byte { return fix.Build(d.BeginString(), wire(body)) }

// framed is a whole FIX 4.4 message as text.
func framed(body string) string { return readable(build(fix.FIX44, body)) }

// bodyOf is a message without its first two fields and its last.
func bodyOf(message []byte) string {
	text := readable(message)
	return strings.SplitN(text[:len(text)-len("10=000|")], "|", 3)[2]
}

func swap(text, old, replacement string) string {
	if !strings.Contains(text, old) {
		panic("no " + old + " in " + text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func decode(t testing.TB, d fix.Dialect, body string) *fix.Message {
	t.Helper()
	var m fix.Message
	if err := m.Decode(build(d, body), d); err != nil {
		t.Fatalf("decoding %s: %v", body, err)
	}
	return &m
}

func encoder(d fix.Dialect) *fix.Encoder {
	e := fix.NewEncoder(d, "VENUE", "ALICE", fix.Millis)
	e.SetTime(now)
	return e
}
