package checker

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log/slog"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// snapshot is a book that started from a saved state. The zero value stands for a shard that has saved none.
type snapshot struct {
	Commands sequencer.CommandReader
	market   *book.Market
	events   []book.Event
}

func (s *shard) latestSnapshot(ctx context.Context) (*snapshot, error) {
	saved := &snapshot{}
	shelf := sequencer.Shelf{
		Log: s.log, Stream: sequencer.Stream{Topic: sequencer.Snapshots, Shard: s.number}, Logger: slog.New(slog.DiscardHandler),
	}
	_, err := shelf.Load(ctx, func(r io.Reader) error {
		if err := saved.read(bufio.NewReader(r)); err != nil {
			s.add(SnapshotDiffers, s.name, "the latest snapshot is whole but cannot be restored: %v", err)
		}
		return nil
	})
	return saved, err
}

func (s *snapshot) read(r *bufio.Reader) error {
	readers, err := r.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(readers, s)
	}
	if err == nil {
		s.market, err = book.Restore(r)
	}
	return err
}

// follow applies a record of commands if it is in the snapshot's tail.
func (s *snapshot) follow(rec sequencer.Record) error {
	if s.market == nil || rec.Offset < s.Commands.Next {
		return nil
	}
	return s.Commands.Read(rec, func(cmd *book.Command) { s.events = s.market.Apply(cmd, s.events[:0]) })
}

func (s *shard) compareSnapshot(saved *snapshot, full *book.Market) {
	if saved.market == nil {
		return
	}
	if got, want := saved.market.Freeze().Hash(), full.Freeze().Hash(); got != want {
		s.add(SnapshotDiffers, s.name, "the latest snapshot and its tail give the state hash %016x, and a full replay %016x", got, want)
	}
}
