package fixtest

import (
	"strings"
	"testing"

	"fixvenue/spec/fix"
)

func fromVenue(msgType, rest string) Message {
	return fix.Build("FIX.4.4", []byte(spelling.Replace("35="+msgType+"|49=VENUE|56=ALICE|52=20260102-03:04:05|"+rest)))
}

func TestInboxCatchesWhatAVenueMustNotSend(t *testing.T) {
	const again = "43=Y|122=20260102-03:04:05|"
	for want, msg := range map[string]Message{
		"want MsgSeqNum 2": fromVenue("0", "34=3|"),
		"not valid":        fromVenue("3", "34=2|"),
		"was resent as":    fromVenue("3", "34=1|"+again+"45=8|"),
		"gap fill over":    fromVenue("4", "34=1|"+again+"123=Y|36=2|"),
		"reaches past":     fromVenue("3", "34=2|"+again+"45=7|"),
	} {
		var in Inbox
		in.restart()
		if err := in.admit(fix.FIX44, fromVenue("3", "34=1|45=7|")); err != nil {
			t.Fatal(err)
		}
		if err := in.admit(fix.FIX44, msg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", msg, err, want)
		}
	}
}

func TestMatch(t *testing.T) {
	msg := fromVenue("8", "448=a|448=b|58=two words|")
	for pattern, want := range map[string]bool{
		`35=8 448=a 448=b 58="two words" 58~ !41`: false,
		`35=8 448=a 448=b 58="two words" !41`:     true,
		`58~"o w"`:                                true,
		`58=two`:                                  false,
		`58~three`:                                false,
		`448=b`:                                   false,
		`!448`:                                    false,
		`41~`:                                     false,
	} {
		if err := msg.Match(pattern); (err == nil) != want {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}
