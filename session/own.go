package session

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// OwnAll takes over the named sessions and every other that the journal knows, so that each has its unanswered
// requests settled and its orders canceled if it asked for that.
func (k *Keeper) OwnAll(ctx context.Context, compIDs []string) error {
	names := append(k.Known(), compIDs...)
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

// Known returns every session that the journal has, in order.
func (k *Keeper) Known() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Sorted(maps.Keys(k.ledger.Accounts))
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
	for {
		k.mu.Lock()
		a := k.ledger.account([]byte(compID))
		err := wake.Until(ctx, &k.changed, func() bool { return !a.claiming })
		s, floor := k.owned[compID], a.Owner.Epoch
		if s != nil || err != nil {
			k.mu.Unlock()
			return s, err
		}
		a.claiming = true
		k.mu.Unlock()

		outcome := make(chan error, 1)
		go func() { outcome <- k.takeOver(ctx, compID, a, epochs, floor) }()
		select {
		case err = <-outcome:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil && !errors.Is(err, ErrDeposed) {
			return nil, err
		}
	}
}

// takeOver goes on to the end once it has an epoch, even if its caller gives up. A logon that times out therefore
// leaves less for the next one to wait for.
func (k *Keeper) takeOver(ctx context.Context, compID string, a *account, epochs Epochs, floor book.Epoch) error {
	epoch, err := epochs.Claim(ctx, coord.SessionKey(compID), k.Node, floor)
	s := &Session{keeper: k, name: []byte(compID), owner: sequencer.Owner{Epoch: epoch, Writer: k.appender.Writer()}, account: a}
	if err == nil {
		err = s.fence(k.life)
	}
	for shard := 0; shard < k.Shards && err == nil; shard++ {
		err = s.resubmit(k.life, shard)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if err == nil && a.Owner == s.owner {
		k.owned[compID] = s
	}
	a.claiming = false
	k.changed.Broadcast()
	return err
}

// fence journals the new owner. Nothing that the old one writes counts after it, so the ledger is then final.
func (s *Session) fence(ctx context.Context) error {
	s.changed.L = &s.mu
	for _, d := range []*draft{&s.open, &s.flying} {
		d.commands, d.touched = make([]record.Items, s.keeper.Shards), make([]bool, s.keeper.Shards)
	}
	s.mu.Lock()
	s.add(&record.Entry{Kind: record.Owned, Time: Now(), Data: []byte(s.keeper.Node)})
	s.tellBooks(book.Command{Kind: book.Fence})
	return s.unlockAndAwait(ctx)
}
