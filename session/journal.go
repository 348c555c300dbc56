package session

import (
	"context"
	"slices"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

const (
	// maxDraft is how many bytes a session may have waiting for the journal before it waits itself. With the
	// largest single addition on top, a section still fits in a record.
	maxDraft = 256 << 10
	// followEvery is how often a gateway with nothing to write reads what others have journalled.
	followEvery = 200 * time.Millisecond
)

// journal keeps one batch in flight, made of a section from each session that has something to add.
func (k *Keeper) journal(ctx context.Context) error {
	var (
		items    record.Items
		sessions []*Session
		offset   sequencer.Offset
	)
	for {
		k.alive.Store(int64(k.uptime()))
		var err error
		if items, sessions = k.gather(items[:0], sessions[:0]); len(items) > 0 {
			err = k.commit(ctx, items, sessions)
		} else if k.behind() {
			err = k.catchUp(ctx)
		} else {
			select {
			case <-ctx.Done():
				err = ctx.Err()
			case <-k.work:
			case <-k.due:
				if offset == k.ledger.Next {
					err = k.catchUp(ctx)
				}
				offset = k.ledger.Next
			}
		}
		if err != nil {
			return err
		}
		k.considerCheckpoint()
	}
}

// gather takes the drafts of as many dirty sessions as fit in a batch.
func (k *Keeper) gather(items record.Items, sessions []*Session) (record.Items, []*Session) {
	k.mu.Lock()
	defer k.mu.Unlock()
	items, k.notes = append(items, k.notes...), k.notes[:0]
	seen := 0
	for _, s := range k.dirty {
		size := len(items)
		var fits bool
		if items, fits = s.seal(items); !fits {
			break
		}
		if seen++; len(items) > size {
			sessions = append(sessions, s)
		}
	}
	k.dirty = slices.Delete(k.dirty, 0, seen)
	k.flying = len(items) > 0
	k.gathers++
	k.changed.Broadcast()
	return items, sessions
}

// commit appends a batch and reads the journal up to it. A session with no fence before it may then act on its draft.
func (k *Keeper) commit(ctx context.Context, items record.Items, sessions []*Session) error {
	defer observeSince(k.meters.journal, Now())
	rec, err := k.appender.Append(ctx, record.Batch{Chain: k.ledger.Chain, Items: items})
	if err != nil {
		return err
	}
	if err := sequencer.Follow(ctx, k.Log, journalStream, k.ledger.Next, rec.Offset, k.post); err != nil {
		return err
	}
	if err := k.post(rec); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range sessions {
		s.release()
	}
	return nil
}

// CatchUp returns once this gateway has read all that was in the journal when it was called.
func (k *Keeper) CatchUp(ctx context.Context) error {
	end, err := k.Log.End(ctx, journalStream)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.wanted = max(k.wanted, end)
	k.work.Send()
	return wake.Until(ctx, &k.changed, func() bool { return k.ledger.Next >= end })
}

func (k *Keeper) behind() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.ledger.Next < k.wanted
}
