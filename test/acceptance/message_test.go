package acceptance

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// adapt puts a session's CompID in a line. Scripts that do not wait for the venue's timers have a HeartBtInt of 2 s,
// which is lengthened, or they would meet a Heartbeat on a busy machine.
func adapt(text, compID string) string {
	return strings.NewReplacer("=TW\x01", "="+compID+"\x01", "\x01108=2\x01", "\x01108=30\x01").Replace(text)
}

var clock = regexp.MustCompile(`<TIME([+-]\d+)?>`)

// outgoing fills in the times, and whichever of BodyLength and CheckSum a line leaves out.
func outgoing(text string) []byte {
	now := time.Now()
	text = clock.ReplaceAllStringFunc(text, func(placeholder string) string {
		offset, _ := time.ParseDuration(cmp.Or(clock.FindStringSubmatch(placeholder)[1], "0") + "s")
		return fixtest.Timestamp(now.Add(offset))[:len("YYYYMMDD-HH:MM:SS")]
	})
	begin, body, _ := strings.Cut(text, "\x01")
	if !strings.Contains(text, "\x019=") {
		text = fmt.Sprintf("%s\x019=%d\x01%s", begin, len(body), body)
	}
	if !strings.Contains(text, "\x0110=") {
		text += "10=" + fixtest.CheckSum([]byte(text)) + "\x01"
	}
	return []byte(text)
}

// expectation is the two halves of a pattern for fixtest.Message.Match.
type expectation struct{ has, lacks string }

// fixed is the fields whose presence and value the session protocol decides.
var fixed = []int{35, 34, 43, 7, 16, 36, 123, 112, 98, 108, 141, 1137, 45, 372, 373, 380, 115, 116, 128, 129, 144, 145}

// pattern is what the protocol fixes of a message that a script expects.
//
// The scripts' server echoes each application message. The venue answers each with one message too, so the numbers
// agree: an order, whose symbol it does not list, with a report, and any other with a BusinessMessageReject.
func pattern(scripted fixtest.Message) (want expectation) {
	switch msgType := scripted.Get(35); {
	case msgType == "D":
		return echo(scripted, "35=8 11="+scripted.Get(11))
	case !scripted.GapFilled() && msgType != "3" && msgType != "j":
		return echo(scripted, "35=j 380=3 372="+msgType)
	}
	if want = want.with(scripted, fixed...); scripted.Get(371) != "" { // a Reject is free to name a tag
		want = want.with(scripted, 371)
	}
	return want
}

func echo(scripted fixtest.Message, answer string) expectation {
	return expectation{has: answer}.with(scripted, 34, 43)
}

func (e expectation) with(scripted fixtest.Message, tags ...int) expectation {
	for _, tag := range tags {
		if value := fix.Get(scripted, tag); value != nil {
			e.has = strings.TrimSpace(fmt.Sprintf("%s %d=%s", e.has, tag, value))
		} else {
			e.lacks += fmt.Sprintf(" !%d", tag)
		}
	}
	return e
}
