package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"fixvenue/sequencer"
)

// checkpoint is all that a keeper has learnt from the logs. With it, start-up time does not grow with history.
// It is stored as JSON.
type checkpoint struct {
	Ledger ledger
	Feeds  []feedState
}

// checkpointShare is how many bytes of checkpoint one message in the journal pays for.
const checkpointShare = 20

func (k *Keeper) shelf() sequencer.Shelf {
	return sequencer.Shelf{Log: k.Log, Stream: sequencer.Stream{Topic: sequencer.Checkpoints}, Logger: k.Logger}
}

// considerCheckpoint runs between journal batches, so no mailbox is trimmed past the ledger that is saved with it.
// It only copies, and a large checkpoint is taken less often.
func (k *Keeper) considerCheckpoint() {
	if k.unsaved.Load() < max(int64(k.CheckpointEvery), k.savedSize.Load()/checkpointShare) || len(k.saves) == cap(k.saves) {
		return
	}
	k.unsaved.Store(0)
	k.mu.Lock()
	state := &checkpoint{Ledger: k.ledger.clone()}
	k.mu.Unlock()
	for _, f := range k.feeds {
		state.Feeds = append(state.Feeds, f.clone())
	}
	k.saves <- state
}

func (l *ledger) clone() ledger {
	c := ledger{Filter: l.Clone(), Chain: l.Chain, Accounts: map[string]*account{}, Settings: l.Settings, SettingsVersion: l.SettingsVersion}
	for name, a := range l.Accounts {
		c.Accounts[name] = &account{Owner: a.Owner, Position: a.Clone(), Trail: slices.Clone(a.Trail), Refused: slices.Clone(a.Refused)}
	}
	return c
}

func (f *feed) clone() feedState {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := feedState{Reader: f.Reader.Clone(), board: f.board.clone(), Mailboxes: map[string]*mailbox{}}
	for name, box := range f.Mailboxes {
		c.Mailboxes[name] = &mailbox{Delivered: box.Delivered, Newest: box.Newest, Parcels: slices.Clone(box.Parcels)}
	}
	return c
}

func (k *Keeper) save(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case state := <-k.saves:
			err := k.shelf().Save(ctx, func(w io.Writer) error {
				encoded, err := json.Marshal(state)
				if k.savedSize.Store(int64(len(encoded))); err == nil {
					_, err = w.Write(encoded)
				}
				return err
			})
			if err != nil {
				return fmt.Errorf("saving a checkpoint: %w", err)
			}
		}
	}
}

func (k *Keeper) restore(r io.Reader) error {
	var state checkpoint
	if err := json.NewDecoder(r).Decode(&state); err != nil {
		return err
	}
	if len(state.Feeds) > len(k.feeds) {
		return fmt.Errorf("it has %d shards, and the configuration %d", len(state.Feeds), len(k.feeds))
	}
	k.ledger = state.Ledger
	for shard, feed := range state.Feeds {
		k.feeds[shard].feedState = feed
	}
	return nil
}
