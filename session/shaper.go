package session

import (
	"time"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// shaped is a command that a throttle holds back. Its request is taken like any other, so the member's input is
// never kept waiting. Whatever follows it waits behind it, since a shard must get a session's requests in order.
type shaped struct {
	due     book.Time
	section uint64 // it must be committed first; counted as by Session.sealed
	shard   int
	command record.Items
}

// submit drafts a command, to be sequenced once the section is committed, and no sooner than due.
func (s *Session) submit(shard int, cmd *book.Command, due book.Time) {
	cmd.Session, cmd.Epoch = s.name, s.owner.Epoch
	s.open.touched[shard] = true
	if due == 0 && len(s.shaped) == 0 {
		s.open.commands[shard] = record.AppendCommand(s.open.commands[shard], cmd)
		return
	}
	s.shaped = append(s.shaped, shaped{due, s.sealed + 1, shard, record.AppendCommand(nil, cmd)})
}

// tellBooks gives a command to every shard.
func (s *Session) tellBooks(cmd book.Command) {
	cmd.Time = Now()
	for shard := range s.keeper.Shards {
		s.submit(shard, &cmd, 0)
	}
}

// releaseShaped sequences the held commands whose time has come, and waits for the next. The caller holds mu.
func (s *Session) releaseShaped() {
	for len(s.shaped) > 0 && s.shaped[0].section <= s.committed && s.lost == nil {
		next, now := s.shaped[0], Now()
		if wait := time.Duration(next.due - now); wait > 0 {
			s.wakeIn(wait)
			return
		}
		s.keeper.sequence(next.shard, next.command)
		s.shaped = s.shaped[1:]
	}
}

func (s *Session) wakeIn(wait time.Duration) {
	if s.shaping != nil {
		s.shaping.Reset(wait)
		return
	}
	s.shaping = time.AfterFunc(wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.releaseShaped()
	})
}

// abandonShaped lets the held commands go at once, and has the books refuse the orders among them. A member that
// asked for cancel on disconnect wants nothing to trade after it has gone.
func (s *Session) abandonShaped() {
	for i := range s.shaped {
		held := &s.shaped[i]
		var cmd book.Command
		if item, err := held.command.Next(); err != nil || record.DecodeCommand(item, &cmd) != nil {
			panic("session: a command does not decode as it was encoded")
		}
		stale(&cmd)
		held.due, held.command = 0, record.AppendCommand(nil, &cmd)
	}
}

// stale tells the book to refuse an order or a replace whose time has passed. A cancel or a query is still worth
// carrying out.
func stale(cmd *book.Command) {
	if cmd.Kind == book.NewOrder || cmd.Kind == book.Replace {
		cmd.Fault = book.NotProcessed
	}
}
