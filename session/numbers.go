package session

import (
	"cmp"
	"context"
	"fmt"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// Numbers returns the next inbound and outbound sequence numbers.
func (l *Line) Numbers() (in, out uint64) {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.position.NextIn, s.position.NextOut
}

// Reset starts both sequences again at 1. The journal keeps what came before, and reports still owed stay owed.
func (l *Line) Reset() { l.renumber(func(s *Session) { s.reset(l.terms.Arrived) }) }

// reset dates the new sequence. A line's is as old as its Logon, so that the scheduled reset that ends the line is never
// taken to be done already.
func (s *Session) reset(began book.Time) {
	p := &s.position
	if p.Began = began; p.NextIn > 1 || p.NextOut > 1 {
		p.Resets, p.NextIn, p.NextOut = p.Resets+1, 1, 1
		s.add(&record.Entry{Kind: record.Reset, Time: Now()})
	}
}

// SetNumbers sets the next numbers of a session whose member is away, and returns once that is durable. Zero leaves
// one as it is. Outbound numbers that are passed over get gap fills; lowering that number is a reset, after which
// nothing earlier can be resent.
func (k *Keeper) SetNumbers(ctx context.Context, compID string, in, out uint64, operator, comment string) error {
	s, err := k.own(ctx, compID, k.Epochs)
	if err != nil {
		return err
	}
	s.mu.Lock()
	if s.loggedOn() {
		s.mu.Unlock()
		return ErrLoggedOn
	}
	p := &s.position
	in, out = cmp.Or(in, p.NextIn), cmp.Or(out, p.NextOut)
	deed := fmt.Sprintf("set the next numbers from %d in and %d out to %d in and %d out", p.NextIn, p.NextOut, in, out)
	s.add(&record.Entry{Kind: record.Notice, Time: Now(), Data: notice(operator, deed, comment)})
	if out < p.NextOut {
		s.reset(Now())
	}
	if out > p.NextOut {
		s.add(&record.Entry{Kind: record.Skipped, Time: Now(), Resets: p.Resets, MsgSeqNum: out})
	}
	if in < p.NextIn {
		p.Rewinds++
	}
	p.NextIn, p.NextOut, p.Began = in, out, Now()
	if err := s.unlockAndAwait(ctx); err != nil {
		return err
	}
	return k.Log.Flush(ctx)
}
