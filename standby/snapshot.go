package standby

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// snapshot is the book frozen between two records. It is stored as a line of JSON, then the book's own format.
type snapshot struct {
	readers []byte
	image   *book.Image
	last    book.EventNum
}

type readers struct {
	Commands *sequencer.CommandReader
	Events   *sequencer.EventReader // at or before the book's last event
}

func (e *Engine) shelf() sequencer.Shelf {
	return sequencer.Shelf{Log: e.Log, Stream: e.stream(sequencer.Snapshots), Logger: e.Logger}
}

// considerSnapshot freezes the book if this replica is active and a snapshot would repay its cost. A large book is
// saved less often, so that snapshots never take more than a fixed share of the work. The caller holds mu.
func (e *Engine) considerSnapshot() error {
	if e.epoch == 0 || e.saving || e.unsaved < max(e.SnapshotEvery, e.market.Size()) {
		return nil
	}
	header, err := json.Marshal(readers{&e.commands, &e.published})
	if err != nil {
		return err
	}
	e.saving, e.unsaved = true, 0
	e.saves <- &snapshot{readers: append(header, '\n'), image: e.market.Freeze(), last: e.market.Events()}
	return nil
}

// save writes snapshots beside the matching goroutine. Each waits until its events are all published, because a
// replica that starts from it can never make them again.
func (e *Engine) save(ctx context.Context) error {
	for {
		var snap *snapshot
		select {
		case <-ctx.Done():
			return ctx.Err()
		case snap = <-e.saves:
		}
		e.mu.Lock()
		err := wake.Until(ctx, &e.changed, func() bool { return e.backlog.confirmed >= snap.last })
		e.mu.Unlock()
		if err == nil {
			err = e.shelf().Save(ctx, snap.write)
		}
		if err != nil {
			return fmt.Errorf("saving a snapshot: %w", err)
		}
		e.mu.Lock()
		e.saving = false
		e.mu.Unlock()
	}
}

func (s *snapshot) write(w io.Writer) error {
	if _, err := w.Write(s.readers); err != nil {
		return err
	}
	_, err := s.image.WriteTo(w)
	return err
}

func (e *Engine) restore(r io.Reader) error {
	buffered := bufio.NewReader(r)
	header, err := buffered.ReadBytes('\n')
	if err != nil {
		return err
	}
	var (
		commands sequencer.CommandReader
		events   sequencer.EventReader
	)
	if err := json.Unmarshal(header, &readers{&commands, &events}); err != nil {
		return err
	}
	market, err := book.Restore(buffered)
	if err != nil {
		return err
	}
	e.market, e.commands, e.published = market, commands, events
	return nil
}
