package session

import (
	"context"
	"fmt"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// resubmit sends a shard's unanswered requests to it again, behind the fence. The log's readers drop those that
// were sequenced before, so each is answered once. Those that were not are stale by now.
func (s *Session) resubmit(ctx context.Context, shard int) error {
	requests, err := s.unansweredRequests(ctx, shard)
	if err != nil {
		return fmt.Errorf("recovering the unanswered requests of %s: %w", s.name, err)
	}
	var (
		msg   fix.Message
		items record.Items
	)
	for _, taken := range requests {
		// The message names its own dialect, since the session's may have been changed since.
		if msg.Decode(taken.Data, 0) != nil || msg.Command.Kind == 0 {
			// Another release took it, by other rules. It is still owed its answer, and must not keep the venue from starting.
			id := fix.Get(taken.Data, 11)
			msg.Command = book.Command{Kind: book.NewOrder, ClOrdID: id[:min(len(id), book.MaxIDLength)]}
		}
		cmd := &msg.Command
		stale(cmd)
		cmd.Session, cmd.Epoch, cmd.Time = s.name, s.owner.Epoch, Now()
		cmd.Request = book.RequestID{Resets: taken.Resets, MsgSeqNum: taken.MsgSeqNum}
		items = record.AppendCommand(items[:0], cmd)
		s.keeper.sequencers[shard].Submit(items)
	}
	return nil
}

// unansweredRequests returns them oldest first. A shard answers in order, so they are the last ones taken for it.
func (s *Session) unansweredRequests(ctx context.Context, shard int) ([]record.Entry, error) {
	var found []record.Entry
	count := s.position.Cursors[shard].Unanswered
	for link := s.latest; len(found) < count; {
		section, err := s.load(ctx, link)
		if err != nil {
			return nil, err
		}
		taken, err := entriesOf(section, record.Taken)
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.Backward(taken) {
			if (entry.Shard == shard || entry.Shard == record.AllShards) && len(found) < count {
				entry.Data = slices.Clone(entry.Data)
				found = append(found, entry)
			}
		}
		link = section.Cursors[shard].Earlier
	}
	slices.Reverse(found)
	return found, nil
}
