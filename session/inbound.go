package session

import (
	"fixvenue/book"
	"fixvenue/spec/record"
)

// Inbound is a message from the member, with its secrets masked.
type Inbound struct {
	Time      book.Time
	MsgSeqNum uint64
	Data      []byte
	Due       book.Time // until when a throttle holds its command back, or zero
}

// Take accepts a request. One entry holds it and uses up its number; cmd is sequenced once that is committed.
// It reports false, having done nothing, if too many requests are already waiting for a shard that does not answer.
func (l *Line) Take(in Inbound, cmd *book.Command) bool {
	s := l.session
	shard := s.keeper.ShardOf(cmd.Symbol)
	if !l.lock() {
		return true
	}
	if l.overflows(shard, cmd, in.Time) {
		s.mu.Unlock()
		return false
	}
	if cmd.PossResend && cmd.Kind != book.Cancel && s.refused.has(cmd.ClOrdID) {
		cmd.Fault = book.NotProcessed
	}
	p := &s.position
	s.add(&record.Entry{Kind: record.Taken, Time: in.Time, Resets: p.Resets, MsgSeqNum: in.MsgSeqNum, Shard: shard, Data: in.Data})
	cmd.Time, cmd.Request = in.Time, book.RequestID{Resets: p.Resets, MsgSeqNum: in.MsgSeqNum}
	s.submit(shard, cmd, in.Due)
	p.NextIn = in.MsgSeqNum + 1
	if p.Cursors[shard].Unanswered++; p.Cursors[shard].Unanswered == 1 {
		s.owedSince[shard] = Now()
	}
	s.unanswered++
	s.unlock()
	return true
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
