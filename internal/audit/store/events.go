package store

import (
	"context"
	"fmt"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Event is a published event, and its place. It is valid only during the call that is given it.
type Event struct {
	book.Event
	Shard  int
	Number book.EventNum
	Epoch  book.Epoch // of the engine that published it
}

// Events calls visit for a shard's events that match, in their order.
func (s *Store) Events(ctx context.Context, shard int, q Query, visit func(*Event) error) error {
	if shard < 0 || shard >= s.shards {
		return fmt.Errorf("there is no shard %d: the venue has %d", shard, s.shards)
	}
	e := &eventSearch{search: newSearch(q), visit: visit, found: Event{Shard: shard}}
	return s.search(ctx, sequencer.Stream{Topic: sequencer.Events, Shard: shard}, e.search, e.record)
}

type eventSearch struct {
	*search
	visit func(*Event) error
	items [][]byte
	found Event
}

func (s *eventSearch) record(rec sequencer.Record, dropped []drop) error {
	batch, err := record.DecodeBatch(rec.Data)
	if err == nil {
		s.items, err = split(s.items[:0], batch.Items)
	}
	if err != nil {
		return err
	}
	s.found.Epoch = batch.Epoch
	for i, item := range inOrder(s.items, s.Backward) {
		if len(dropped) > 0 && i <= dropped[0].Item || !s.wantsSession(record.SessionOf(item)) {
			continue
		}
		ev := &s.found.Event
		if err := record.DecodeEvent(item, ev); err != nil {
			return err
		}
		if s.found.Number = batch.First + book.EventNum(i); s.covers(ev.Time) && s.hasID(ev) {
			if err := s.visit(&s.found); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *eventSearch) hasID(ev *book.Event) bool {
	return len(s.ids) == 0 || s.ids[string(ev.ClOrdID)] || s.ids[string(ev.OrigClOrdID)] ||
		s.numbers[uint64(ev.OrderID)] || s.numbers[uint64(ev.TradeID)]
}
