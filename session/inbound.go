package session

import (
	"context"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

// Inbound is a message from the member, with its secrets masked.
type Inbound struct {
	Time      book.Time
	MsgSeqNum uint64
	Data      []byte
}

// Credit returns how many more requests the session may have in flight. At its limit it waits up to patience for an
// answer. Answers only flow while reports do, so at other times there is always credit for one message.
func (l *Line) Credit(ctx context.Context, patience time.Duration) int {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	open := func() bool { return l.ended || !l.reporting || s.unanswered < l.terms.InFlight }
	if !open() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if wake.Until(ctx, &s.changed, open) != nil {
			return 0
		}
	}
	return max(1, l.terms.InFlight-s.unanswered)
}

// Take accepts a request. One entry holds it and uses up its number; cmd is sequenced once that is committed.
func (l *Line) Take(in Inbound, cmd *book.Command) {
	s := l.session
	shard := s.keeper.shardOf(cmd.Symbol)
	if !l.lock() {
		return
	}
	p := &s.position
	s.add(&record.Entry{Kind: record.Taken, Time: in.Time, Resets: p.Resets, MsgSeqNum: in.MsgSeqNum, Shard: shard, Data: in.Data})
	cmd.Time, cmd.Request = in.Time, book.RequestID{Resets: p.Resets, MsgSeqNum: in.MsgSeqNum}
	s.submit(shard, cmd)
	p.NextIn = in.MsgSeqNum + 1
	p.Cursors[shard].Unanswered++
	s.unanswered++
	s.unlock()
}

// Note journals input that becomes no command, as record.Received or record.Garbled.
func (l *Line) Note(kind record.EntryKind, in Inbound) {
	if l.lock() {
		l.session.add(&record.Entry{Kind: kind, Time: in.Time, Data: in.Data})
		l.session.unlock()
	}
}

// Expect sets the next inbound number.
func (l *Line) Expect(next uint64) {
	if l.lock() {
		l.session.position.NextIn = next
		l.session.unlock()
	}
}

// AwaitAnswers waits until every request taken has been answered, or no more can be.
func (l *Line) AwaitAnswers(ctx context.Context) error {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	return wake.Until(ctx, &s.changed, func() bool { return l.ended || l.loggedOut || s.unanswered == 0 })
}
