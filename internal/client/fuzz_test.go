package client

import (
	"slices"
	"strings"
	"testing"

	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// An order that is accepted from the keyboard has only the amounts that were typed, and the wire gives back its fields.
func FuzzCommand(f *testing.F) {
	for _, line := range []string{
		"buy 9 brk b @ 2.50 show 3 POST stp both gtc # go", "short .5 day stop 9 min 2 until 2030-12-31", "replace X-1 aapl 80@10.6 until 90s",
		"cancel all abc sell", "subscribe 700 5", "wait 2s",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		cmd, err := parseCommand(line, listed)
		if err != nil {
			if cmd != (command{}) || strings.ContainsAny(err.Error(), "\x1b\r\n") {
				t.Fatalf("%q gives %+v and %q", line, cmd, err)
			}
			return
		}
		spaced := " " + strings.ReplaceAll(strings.TrimPrefix(line, "\ufeff"), " ", " \t") + " # a comment"
		if again, err := parseCommand(spaced, listed); cmd.expireTime == "" && (again != cmd || err != nil) {
			t.Fatalf("%q gives %+v, and with more space %+v, %v", line, cmd, again, err)
		}
		typed := strings.Fields(strings.ReplaceAll(line, "@", " "))
		for _, amount := range []string{cmd.qty, cmd.price, cmd.stopPx, cmd.maxFloor, cmd.minQty} {
			i := slices.IndexFunc(typed, func(word string) bool {
				n, err := decimal.Parse([]byte(word))
				return err == nil && n > 0 && decimal.Format(n) == amount
			})
			if i >= 0 {
				typed = slices.Delete(typed, i, i+1)
			} else if amount != "" {
				t.Fatalf("%q gives the amount %s", line, amount)
			}
		}
		sent := append(cmd.fields(cmd.stopPx != ""), field{tagClOrdID, cmd.id}, field{tagSymbol, cmd.symbol})
		got := parseMessage(sent.encode(fix.FIX44))
		if sent = slices.DeleteFunc(sent, func(f field) bool { return f.value == "" }); !slices.Equal(got[2:len(got)-1], sent) {
			t.Fatalf("%q is sent as %v", line, got)
		}
	})
}
