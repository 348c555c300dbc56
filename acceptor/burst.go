package acceptor

import (
	"sync/atomic"

	"github.com/quickfixgo/quickfix"

	"fixvenue/book"
	"fixvenue/config"
)

// burst lets one digest stand for orders that arrive together, in sequence and with the same session fields.
// QuickFIX/Go's verdict on the first holds for its followers, and parsing each costs more than matching it.
type burst struct {
	first *input // whose digest is the last, and is not yet handed over; nil if it can have no followers

	// The orders queued from the since'th input on have consecutive numbers, and next would continue them.
	since, next uint64
	// inStep is the place in the queue of the last message that a trading session sent in its turn, with no gap open.
	inStep atomic.Uint64
}

// join is told of each input and its place in the queue, and reports whether it follows the last digest. It does so
// only once the first is sure to be due, since QuickFIX/Go keeps no more than a digest of what comes too early.
func (b *burst) join(in *input, place uint64) bool {
	if !in.isPlainOrder() {
		b.first, b.next = nil, 0
		return false
	}
	if in.MsgSeqNum != b.next {
		b.since = place
	}
	b.next = in.MsgSeqNum + 1
	if b.first != nil && b.inStep.Load() >= b.since && in.msg.SentWith(&b.first.msg) {
		b.first.followers++
		return true
	}
	b.first = in
	return false
}

// isPlainOrder reports whether a trading session is sure to get no reject for an input, which only QuickFIX/Go could send.
// Nor is it a possible duplicate, which QuickFIX/Go may pass over and yet keep the line.
func (in *input) isPlainOrder() bool {
	cmd := &in.msg.Command
	return in.sound() && !cmd.PossResend && (cmd.Kind == book.NewOrder || cmd.Kind == book.Cancel || cmd.Kind == book.Replace)
}

// takeBurst takes a message that QuickFIX/Go has passed, and its followers.
func (t *intake) takeBurst() quickfix.MessageRejectError {
	if !t.gap.open(t.nextIn) && t.link.member.Role == config.Trading {
		t.link.edge.burst.inStep.Store(t.link.edge.taken.Load())
	}
	for ; t.followers > 0; t.followers-- {
		_ = t.application()
		t.consume()
		t.advance()
	}
	return t.application()
}
