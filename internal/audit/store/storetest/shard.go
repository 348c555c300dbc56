package storetest

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// shard is a sequencer and its engine.
type shard struct {
	sequencer.Readers
	market           *book.Market
	commands, events *sequencer.Appender
	shelf            sequencer.Shelf
	waiting          record.Items
	ticked           book.Time
	saved            book.SeqNum
	out              []book.Event
}

func newShard(log sequencer.Log, number int) *shard {
	return &shard{
		market:   book.New(number),
		commands: sequencer.NewAppender(log, sequencer.Stream{Topic: sequencer.Commands, Shard: number}),
		events:   sequencer.NewAppender(log, sequencer.Stream{Topic: sequencer.Events, Shard: number}),
		shelf:    sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: sequencer.Snapshots, Shard: number}},
	}
}

// submit puts a tick first if one is due. A real engine would also tick while nobody trades.
func (s *shard) submit(cmd *book.Command) {
	if cmd.Time-s.ticked >= book.Time(time.Second) {
		s.ticked = cmd.Time
		s.waiting = record.AppendCommand(s.waiting, &book.Command{Kind: book.Tick, Time: cmd.Time})
	}
	s.waiting = record.AppendCommand(s.waiting, cmd)
}

func (s *shard) match(ctx context.Context, v *venue) error {
	if len(s.waiting) == 0 {
		return nil
	}
	rec, err := s.commands.Append(ctx, record.Batch{Items: s.waiting})
	if err != nil {
		return err
	}
	s.waiting = s.waiting[:0]
	v.now += book.Time(20_000 + v.random.IntN(60_000))
	batch := record.Batch{Epoch: 1, First: s.market.Events() + 1}
	err = s.Commands.Read(rec, func(cmd *book.Command) {
		s.out = s.market.Apply(cmd, s.out[:0])
		for i := range s.out {
			batch.Items = record.AppendEvent(batch.Items, &s.out[i])
			v.report(&s.out[i])
		}
	})
	if err == nil {
		rec, err = s.events.Append(ctx, batch)
	}
	if err == nil {
		_, err = s.Events.Read(rec)
	}
	if err != nil || int(s.Commands.Seq-s.saved) < v.plan.SnapshotEvery {
		return err
	}
	s.saved = s.Commands.Seq
	return s.shelf.Save(ctx, func(w io.Writer) error {
		if err := json.NewEncoder(w).Encode(&s.Readers); err != nil {
			return err
		}
		_, err := s.market.Freeze().WriteTo(w)
		return err
	})
}
