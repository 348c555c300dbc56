package fixtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fixvenue/internal/fixcheck"
	"fixvenue/spec/fix"
)

// Inbox holds what a member has received to the session protocol's rules.
type Inbox struct {
	NextIn   uint64
	Received []Message

	numbered map[uint64]Message // since the last reset
	lossy    bool               // messages may have been lost since the last Logon
}

// GapFilled reports whether the message is of a type that is not resent.
func (m Message) GapFilled() bool {
	return slices.Contains([]string{"0", "1", "2", "4", "5", "A"}, m.Get(35))
}

func (in *Inbox) restart() { in.NextIn, in.numbered = 1, map[uint64]Message{} }

// Renumber follows an operator who has set the venue's next inbound and outbound numbers. Zero leaves one.
func (m *Member) Renumber(in, out uint64) {
	if out != 0 && out < m.NextIn {
		m.restart()
	}
	m.NextOut, m.NextIn = cmp.Or(in, m.NextOut), cmp.Or(out, m.NextIn)
}

func (in *Inbox) admit(d fix.Dialect, msg Message) error {
	in.Received = append(in.Received, msg)
	if strings.HasPrefix(msg.Get(58), "Logon refused") && msg.Get(34) == "1" {
		// A refusal is outside the session: it has no place in its numbering, and speaks as it was spoken to.
		return fixcheck.Validate(fix.DialectOf(fix.Get(msg, 8)), msg)
	}
	if err := fixcheck.Validate(d, msg); err != nil {
		return err
	}
	seq := msg.Number(34)
	switch {
	case msg.Get(43) == "Y":
		return in.admitResent(seq, msg)
	case msg.Get(141) == "Y":
		in.restart()
	case in.lossy:
		in.NextIn = max(in.NextIn, seq)
	}
	if seq != in.NextIn {
		return fmt.Errorf("want MsgSeqNum %d, got %s", in.NextIn, msg)
	}
	in.NextIn, in.numbered[seq], in.lossy = seq+1, msg, false
	return nil
}

func (in *Inbox) admitResent(seq uint64, msg Message) error {
	if after(msg) > in.NextIn {
		return fmt.Errorf("a resend reaches past MsgSeqNum %d: %s", in.NextIn-1, msg)
	}
	if msg.Get(35) == "4" {
		for n := seq; n < after(msg); n++ {
			if original := in.numbered[n]; original != nil && !original.GapFilled() {
				return fmt.Errorf("%s is a gap fill over %s", msg, original)
			}
		}
		return nil
	}
	if original := in.numbered[seq]; original != nil && (content(original) != content(msg) || msg.Get(122) != original.Get(52)) {
		return fmt.Errorf("%s was resent as %s", original, msg)
	}
	return nil
}

// after is the sequence number that follows a message.
func after(msg Message) uint64 { return max(msg.Number(34)+1, msg.Number(36)) }

// content is a message without the fields that a resend changes.
func content(msg Message) string {
	var text []byte
	for tag, value := range fix.Fields(msg) {
		if tag != 9 && tag != 10 && tag != 43 && tag != 52 && tag != 122 {
			text = fmt.Appendf(text, "%d=%s|", tag, value)
		}
	}
	return string(text)
}
