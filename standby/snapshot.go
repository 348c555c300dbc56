package standby

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// snapshot is the book frozen between two records. It is stored as a line of JSON, then the book's own format.
// The line has the fields of sequencer.Readers and of recollection.
type snapshot struct {
	readers []byte
	recollection
	image *book.Image
	last  book.EventNum
}

// recollection is what a replica keeps for operators. It is encoded beside the matching goroutine.
type recollection struct {
	History History
	Tapes   tapes
}

func (e *Engine) shelf() sequencer.Shelf {
	return sequencer.Shelf{Log: e.Log, Stream: e.stream(sequencer.Snapshots), Logger: e.Logger}
}

// considerSnapshot freezes the book if this replica is active and a snapshot would repay its cost. A large book is
// saved less often, so that snapshots never take more than a fixed share of the work. The caller holds mu.
func (e *Engine) considerSnapshot() error {
	if e.epoch == 0 || e.saving || e.unsaved < max(e.SnapshotEvery, e.market.Size(), len(e.tapes)*MaxTrades) {
		return nil
	}
	header, err := json.Marshal(&sequencer.Readers{Commands: e.commands, Events: e.published})
	if err != nil {
		return err
	}
	e.saving, e.unsaved = true, 0
	e.saves <- &snapshot{readers: header, recollection: recollection{e.history.clone(), e.tapes.clone()}, image: e.market.Freeze(), last: e.market.Events()}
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
		err := e.awaitPublished(ctx, snap.last)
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
	var header struct {
		Commands, Events json.RawMessage
		recollection
	}
	if err := json.Unmarshal(s.readers, &header); err != nil {
		return err
	}
	header.recollection = s.recollection
	if err := json.NewEncoder(w).Encode(header); err != nil {
		return err
	}
	_, err := s.image.WriteTo(w)
	return err
}

func (e *Engine) restore(r io.Reader) error {
	buffered := bufio.NewReader(r)
	line, err := buffered.ReadBytes('\n')
	if err != nil {
		return err
	}
	var header struct {
		sequencer.Readers
		recollection
	}
	header.Tapes = tapes{}
	if err := json.Unmarshal(line, &header); err != nil {
		return err
	}
	market, err := book.Restore(buffered)
	if err != nil {
		return err
	}
	e.market, e.commands, e.published = market, header.Commands, header.Events
	e.history, e.tapes = header.History, header.Tapes
	return nil
}
