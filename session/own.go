package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// OwnAll takes over the named sessions and every other that the journal knows, so that each has its unanswered
// requests settled and its orders canceled if it asked for that.
func (k *Keeper) OwnAll(ctx context.Context, compIDs []string) error {
	k.mu.Lock()
	names := slices.AppendSeq(slices.Clone(compIDs), maps.Keys(k.ledger.Accounts))
	k.mu.Unlock()
	slices.Sort(names)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for _, name := range slices.Compact(names) {
		group.Go(func() error {
			if err := k.Inherit(ctx, name, k.Epochs); !errors.Is(err, ErrLoggedOn) {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}

// Inherit takes a session over, with an epoch from epochs, unless it is ours already.
func (k *Keeper) Inherit(ctx context.Context, compID string, epochs Epochs) error {
	_, err := k.own(ctx, compID, epochs)
	return err
}

// Connect starts a line on a session, after taking it over if it is not ours. The session's last line on this
// gateway must have been closed.
func (k *Keeper) Connect(ctx context.Context, compID string, terms Terms) (*Line, error) {
	for {
		s, err := k.own(ctx, compID, k.Epochs)
		if err != nil {
			return nil, err
		}
		if line, err := s.connect(ctx, terms); !errors.Is(err, ErrDeposed) {
			return line, err
		}
	}
}

func (k *Keeper) own(ctx context.Context, compID string, epochs Epochs) (*Session, error) {
	k.mu.Lock()
	a := k.ledger.account([]byte(compID))
	k.mu.Unlock()
	select {
	case a.claiming <- struct{}{}:
		defer func() { <-a.claiming }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for {
		k.mu.Lock()
		s, floor := k.owned[compID], a.Owner.Epoch
		k.mu.Unlock()
		if s != nil {
			return s, nil
		}
		epoch, err := epochs.Claim(ctx, coord.SessionKey(compID), k.Node, floor)
		if err != nil {
			return nil, err
		}
		s = &Session{keeper: k, name: []byte(compID), owner: sequencer.Owner{Epoch: epoch, Writer: k.appender.Writer()}, account: a}
		if err := s.fence(ctx); errors.Is(err, ErrDeposed) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("fencing %s: %w", compID, err)
		}
		if err := s.resubmit(ctx); err != nil {
			return nil, fmt.Errorf("recovering the unanswered requests of %s: %w", compID, err)
		}
		k.mu.Lock()
		if a.Owner == s.owner {
			k.owned[compID] = s
		}
		k.mu.Unlock()
	}
}

// fence journals the new owner. Nothing that the old one writes counts after it, so the ledger is then final.
func (s *Session) fence(ctx context.Context) error {
	s.changed.L = &s.mu
	s.open.commands, s.flying.commands = make([]record.Items, s.keeper.Shards), make([]record.Items, s.keeper.Shards)
	s.mu.Lock()
	s.add(&record.Entry{Kind: record.Owned, Time: Now(), Data: []byte(s.keeper.Node)})
	for shard := range s.keeper.Shards {
		s.submit(shard, &book.Command{Kind: book.Fence, Time: Now()})
	}
	s.unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := wake.Until(ctx, &s.changed, func() bool { return s.fenced || s.lost != nil }); err != nil {
		return err
	}
	return s.lost
}

// resubmit sends every unanswered request to its shard again, behind the fence. The log's readers drop those that
// were sequenced before, so each is answered once. An order that was not is stale by now, and the book is told to
// refuse it; a cancel or a query is still worth carrying out.
func (s *Session) resubmit(ctx context.Context) error {
	requests, err := s.unansweredRequests(ctx)
	if err != nil {
		return err
	}
	var (
		msg   fix.Message
		items record.Items
	)
	for _, taken := range requests {
		// The message names its own dialect, since the session's may have been changed since.
		if msg.Decode(taken.Data, 0) != nil || msg.Command.Kind == 0 {
			return fmt.Errorf("the journal's message %d is not a request", taken.MsgSeqNum)
		}
		cmd := &msg.Command
		if cmd.Kind == book.NewOrder || cmd.Kind == book.Replace {
			cmd.Fault = book.NotProcessed
		}
		cmd.Session, cmd.Epoch, cmd.Time = s.name, s.owner.Epoch, Now()
		cmd.Request = book.RequestID{Resets: taken.Resets, MsgSeqNum: taken.MsgSeqNum}
		items = record.AppendCommand(items[:0], cmd)
		s.keeper.sequencers[taken.Shard].Submit(items)
	}
	return nil
}

// unansweredRequests returns them oldest first. A shard answers in order, so they are the last ones taken for it.
func (s *Session) unansweredRequests(ctx context.Context) ([]record.Entry, error) {
	var found []record.Entry
	missing := slices.Clone(s.position.Cursors)
	for link := s.latest; len(found) < s.unanswered; {
		section, err := s.load(ctx, link)
		if err != nil {
			return nil, err
		}
		taken, err := entriesOf(section, record.Taken)
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.Backward(taken) {
			if missing[entry.Shard].Unanswered > 0 {
				missing[entry.Shard].Unanswered--
				entry.Data = slices.Clone(entry.Data)
				found = append(found, entry)
			}
		}
		link = section.Previous
	}
	slices.Reverse(found)
	return found, nil
}
