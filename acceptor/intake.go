package acceptor

import (
	"fmt"
	"sync/atomic"

	"github.com/quickfixgo/quickfix"

	"fixvenue/config"
	"fixvenue/spec/fix"
)

// intake pairs each digest that QuickFIX/Go handles with the message behind it, and journals what comes of it.
// Only QuickFIX/Go's session goroutine calls it.
type intake struct {
	link   *link
	nextIn uint64
	frozen bool // a request was left untaken, so the journal's inbound number stays at it
	hungUp atomic.Pointer[error]

	current    *input
	digest     *byte // the first byte of current's digest, which identifies it
	journalled bool  // current is in the journal

	// QuickFIX/Go keeps messages that are ahead of a gap, and hands them over when it is filled.
	ahead      map[*byte]*input
	aheadBytes int
	aheadTo    uint64
}

const (
	maxAhead      = 10_000
	maxAheadBytes = 8 << 20
)

func newIntake(l *link) *intake {
	t := &intake{link: l, journalled: true}
	t.nextIn, _ = l.line.Numbers()
	return t
}

// arrive is told of each digest before QuickFIX/Go looks at it.
func (t *intake) arrive(digest []byte) {
	t.journal()
	in := t.link.edge.pop()
	t.current, t.digest, t.journalled = in, &digest[0], in.kind == 0
	if t.ahead != nil && t.nextIn > t.aheadTo {
		t.ahead, t.aheadBytes, t.aheadTo = nil, 0, 0
	}
	if in.fatal == "" && in.MsgSeqNum > t.nextIn {
		t.keep(in)
	}
	if in.fatal != "" || in.MsgSeqNum != t.nextIn || in.msg.Admin {
		t.journal() // otherwise, what happens to it next decides its entry
	}
	if in.fatal != "" {
		t.throwOut(in.fatal)
	}
}

func (t *intake) keep(in *input) {
	if len(t.ahead) >= maxAhead || t.aheadBytes >= maxAheadBytes {
		in.fatal = fmt.Sprintf("too many messages ahead of the gap at MsgSeqNum %d; answer the ResendRequest first", t.nextIn)
		return
	}
	if t.ahead == nil {
		t.ahead = map[*byte]*input{}
	}
	kept := &input{}
	kept.set(in.raw, in.Time)
	t.ahead[t.digest] = kept
	t.aheadBytes, t.aheadTo = t.aheadBytes+len(in.raw), max(t.aheadTo, in.MsgSeqNum)
}

// find makes current the input behind a message that QuickFIX/Go has passed.
func (t *intake) find(msg *quickfix.Message) bool {
	digest := &msg.Bytes()[0]
	if digest == t.digest {
		return true
	}
	t.journal()
	in := t.ahead[digest]
	if in == nil || in.decode(t.link.member.Version) != nil {
		t.frozen = true
		t.throwOut("the sequence numbers were reset while a gap was open")
		return false
	}
	t.current, t.digest = in, digest
	return true
}

func (t *intake) journal() {
	if !t.journalled {
		t.journalled = true
		t.link.line.Note(t.current.kind, t.current.masked())
	}
}

func (t *intake) throwOut(reason string) {
	t.link.line.LogOut(reason)
	t.link.end(reason)
}

// application takes an application message that is in sequence.
func (t *intake) application() quickfix.MessageRejectError {
	in, l := t.current, t.link
	switch {
	case l.draining.Load():
		t.frozen = true // the venue will ask for it again after the next logon
	case in.msg.Reject != nil:
		return rejection(in.msg.Reject)
	case in.msg.Command.Kind == 0:
	case l.member.Role != config.Trading:
		return rejection(&fix.Reject{Business: true, RefID: string(in.msg.Command.ClOrdID), Text: "a " + string(l.member.Role) + " session may not send orders"})
	default:
		t.journalled, t.nextIn = true, in.MsgSeqNum+1
		l.line.Take(in.Inbound, &in.msg.Command)
	}
	return nil
}

// admin looks at a session message before QuickFIX/Go acts on it.
func (t *intake) admin() quickfix.MessageRejectError {
	switch in, l := t.current, t.link; {
	case in.is("5"):
		l.blame("the member logged out")
		l.awaitAnswers()
	case in.is("A"):
		l.line.SetReporting(false)
	case in.msg.Reject != nil:
		return rejection(in.msg.Reject)
	}
	return nil
}

func rejection(r *fix.Reject) quickfix.MessageRejectError {
	var tag *quickfix.Tag
	if r.Tag != 0 {
		tag = new(quickfix.Tag(r.Tag))
	}
	if r.Business {
		return quickfix.NewBusinessMessageRejectErrorWithRefID(r.Text, r.Reason, r.RefID, tag)
	}
	return quickfix.NewMessageRejectError(r.Text, r.Reason, tag)
}

// send journals a message that QuickFIX/Go has made.
func (t *intake) send(message []byte) {
	t.journal()
	var nextIn uint64
	switch in := t.current; string(fix.MsgType(message)) {
	case "3", "j":
		// A rejected request must not come back through a resend and trade. So its reject uses up its number,
		// and one that is out of sequence gets no reject.
		if !in.msg.Admin && (t.frozen || in.MsgSeqNum > t.nextIn) {
			return
		}
		if in.MsgSeqNum == t.nextIn && !in.is("4") && !t.frozen {
			t.nextIn++
			nextIn = t.nextIn
		}
	case "5":
		t.link.blame("logged out by the venue: " + logoutText(message))
	}
	t.link.line.Send(message, nextIn)
}

func logoutText(message []byte) string {
	if text := fix.Get(message, 58); text != nil {
		return string(text)
	}
	return "see the Reject before the Logout"
}

// consume uses up the current message's number. QuickFIX/Go also asks for this after rejecting a message that is
// out of sequence, which would skip the one that is due.
func (t *intake) consume() {
	t.journal()
	if t.current.MsgSeqNum == t.nextIn {
		t.expect(t.nextIn + 1)
	}
}

func (t *intake) expect(next uint64) {
	if t.nextIn = next; !t.frozen {
		t.link.line.Expect(next)
	}
}

func (t *intake) reset() {
	t.link.line.Reset()
	t.nextIn, t.ahead, t.aheadBytes, t.aheadTo = 1, nil, 0, 0
}

// leave ends the line as QuickFIX/Go drops the connection. It goes on to handle the input that it has buffered,
// but an ended line takes none of it, so no order can follow its own cancel-on-disconnect.
func (t *intake) leave() {
	t.journal()
	if err := t.hungUp.Load(); err != nil {
		t.link.blame((*err).Error())
	}
	t.link.end("the member sent nothing, and did not answer a TestRequest")
}
