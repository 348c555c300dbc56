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
	gap    gap
	hungUp atomic.Pointer[error]

	current    *input
	digest     *byte // the first byte of current's digest, which identifies it
	journalled bool  // current is in the journal
	followers  int   // inputs still to come that the digest stands for
	overdue    bool  // they and current have been kept waiting for too long to trade

	second    int64 // of the last look at the schedule
	wasClosed bool

	leaving   bool   // the member has sent a Logout
	eject     string // why the member is to be logged out, once the current message has its answer
	complaint string // the Text of the last Reject
}

func newIntake(l *link) *intake {
	t := &intake{link: l, journalled: true}
	t.nextIn, _ = l.line.Numbers()
	return t
}

// arrive is told of each digest before QuickFIX/Go looks at it.
func (t *intake) arrive(digest []byte) {
	t.journal()
	for ; t.followers > 0; t.followers-- {
		t.link.edge.pop() // QuickFIX/Go turned the first of their burst down, which has ended the line
	}
	t.digest = &digest[0]
	t.advance()
	t.followers, t.overdue = t.current.followers, t.excuse(digest)
}

// advance moves on from an input that is in the journal.
func (t *intake) advance() {
	in := t.link.edge.pop()
	t.current, t.journalled = in, in.kind == 0
	if t.gap.ahead != nil && !t.gap.open(t.nextIn) {
		t.gap = gap{}
	}
	due := in.fatal == "" && in.MsgSeqNum == t.nextIn && !in.msg.Admin
	if m := t.link.member; in.kind != 0 {
		m.limits.Pace(t.link.ctx, len(in.raw), due && in.msg.Command.Kind != 0 && m.Role == config.Trading)
	}
	if due {
		return // what happens to it next decides its entry
	}
	t.journal()
	if in.sound() {
		in.fatal = t.screen(in)
	}
	if in.fatal != "" {
		t.throwOut(in.fatal)
	}
}

// screen keeps a message that is ahead of its turn, and says why if the connection cannot go on.
func (t *intake) screen(in *input) (fatal string) {
	switch again := in.is("A") && t.link.loggedOn.Load(); {
	case again && !in.msg.Logon.Reset:
		return "a second Logon on one connection must have ResetSeqNumFlag (141=Y)"
	case again && t.gap.open(t.nextIn):
		// QuickFIX/Go would go on waiting for the old numbers, and ask for no gap in the new ones.
		return fmt.Sprintf("cannot reset in mid-session while MsgSeqNum %d is missing; connect again to reset", t.nextIn)
	case in.MsgSeqNum > t.nextIn && !t.gap.keep(t.digest, in):
		return fmt.Sprintf("too many messages ahead of the gap at MsgSeqNum %d; answer the ResendRequest first", t.nextIn)
	}
	return ""
}

// find makes current the input behind a message that QuickFIX/Go has passed, and reports whether to act on it.
func (t *intake) find(msg *quickfix.Message) bool {
	digest := &msg.Bytes()[0]
	if digest == t.digest {
		return true
	}
	t.journal()
	in := t.gap.ahead[digest]
	if in == nil || in.decode(t.link.member.Version) != nil {
		return false // there was no room to keep it, which has ended the line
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

// admin looks at a session message before QuickFIX/Go acts on it.
func (t *intake) admin() quickfix.MessageRejectError {
	switch in, l := t.current, t.link; {
	case in.fatal != "":
		return rejection(&fix.Reject{Text: in.fatal})
	case in.is("5"):
		t.leaving = true
		l.blame("the member logged out")
		l.awaitAnswers()
	case in.is("A"):
		l.line.SetReporting(false)
	case in.msg.Reject != nil:
		return rejection(in.msg.Reject)
	}
	return nil
}

// consume uses up the current message's number. QuickFIX/Go also asks for this after rejecting a message that is
// out of sequence, which would skip the one that is due.
func (t *intake) consume() {
	t.journal()
	if t.current.MsgSeqNum == t.nextIn {
		t.expect(t.nextIn + 1)
	}
	if t.eject != "" {
		t.link.awaitAnswers()
		t.throwOut(t.eject)
	}
}

func (t *intake) expect(next uint64) {
	if t.nextIn = next; !t.frozen {
		t.link.line.Expect(next)
	}
}

func (t *intake) reset() {
	t.link.line.Reset()
	t.nextIn = 1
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
