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
	Again     bool      // it came ahead of its turn, and is already in the journal
}

// Take accepts a request. One entry holds it and uses up its number; cmd is sequenced once that is committed.
// It reports false, having done nothing, if too many requests are already waiting for a shard that does not answer.
func (l *Line) Take(in Inbound, cmd *book.Command) bool {
	s := l.session
	first, end := s.keeper.shardsFor(cmd)
	if !l.lock() {
		return true
	}
	for shard := first; shard < end; shard++ {
		if l.overflows(shard, cmd, in.Time) {
			s.mu.Unlock()
			return false
		}
	}
	if cmd.PossResend && !cancels(cmd) && s.refused.has(cmd.ClOrdID) {
		cmd.Fault = book.NotProcessed
	}
	l.greet()
	p := &s.position
	cmd.Time, cmd.Request = in.Time, book.RequestID{Resets: p.Resets + p.Rewinds, MsgSeqNum: in.MsgSeqNum}
	entry := record.Entry{Kind: record.Taken, Time: in.Time, Resets: cmd.Request.Resets, MsgSeqNum: in.MsgSeqNum, Shard: first, Data: in.Data, Again: in.Again}
	if end-first > 1 {
		entry.Shard, p.Gatherings = record.AllShards, append(p.Gatherings, record.Gathering{RequestID: cmd.Request, Shards: end - first})
	}
	s.add(&entry)
	p.NextIn = in.MsgSeqNum + 1
	for shard := first; shard < end; shard++ {
		s.submit(shard, cmd, in.Due)
		if p.Cursors[shard].Unanswered++; p.Cursors[shard].Unanswered == 1 {
			s.owedSince[shard] = Now()
		}
		s.unanswered++
	}
	s.unlock()
	return true
}

func cancels(cmd *book.Command) bool { return cmd.Kind == book.Cancel || cmd.Kind == book.MassCancel }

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
