package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"fixvenue/sequencer"
)

// checkpoint is all that a keeper has learnt from the logs, as JSON. With it, start-up time does not grow with history.
type checkpoint struct {
	Ledger *ledger
	Feeds  []json.RawMessage
}

func (k *Keeper) shelf() sequencer.Shelf {
	return sequencer.Shelf{Log: k.Log, Stream: sequencer.Stream{Topic: sequencer.Checkpoints}, Logger: k.Logger}
}

// considerCheckpoint runs between journal batches, so no mailbox is trimmed past the ledger that is saved with it.
func (k *Keeper) considerCheckpoint() error {
	if k.unsaved.Load() < int64(k.CheckpointEvery) || len(k.saves) == cap(k.saves) {
		return nil
	}
	k.unsaved.Store(0)
	k.mu.Lock()
	defer k.mu.Unlock()
	state := checkpoint{Ledger: &k.ledger}
	for _, f := range k.feeds {
		f.mu.Lock()
		encoded, err := json.Marshal(&f.feedState)
		f.mu.Unlock()
		if err != nil {
			return err
		}
		state.Feeds = append(state.Feeds, encoded)
	}
	encoded, err := json.Marshal(state)
	if err == nil {
		k.saves <- encoded
	}
	return err
}

func (k *Keeper) save(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case encoded := <-k.saves:
			err := k.shelf().Save(ctx, func(w io.Writer) error {
				_, err := w.Write(encoded)
				return err
			})
			if err != nil {
				return fmt.Errorf("saving a checkpoint: %w", err)
			}
		}
	}
}

func (k *Keeper) restore(r io.Reader) error {
	var state struct {
		Ledger ledger
		Feeds  []feedState
	}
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
