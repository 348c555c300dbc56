package audit

import (
	"context"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
)

// findOthers finds who else had a hand in each step: the other side of a trade, a mass cancel, or an operator.
func (t *tracer) findOthers(ctx context.Context) error {
	fills, ids := map[book.TradeID][]*Step{}, map[int][]string{}
	for _, trail := range t.trails {
		for i := range trail.Steps {
			step := &trail.Steps[i]
			ev := step.Event
			if id := ev.TradeID; id != 0 {
				fills[id], ids[shardOf(id)] = append(fills[id], step), append(ids[shardOf(id)], decimalID(id))
			}
			if ev.Kind == book.Busted || ev.Kind == book.Canceled && (ev.Reason == book.Killed || ev.Reason == book.CanceledInMass) {
				if err := t.findCause(ctx, step); err != nil {
					return err
				}
			}
		}
	}
	for shard := range ids {
		err := t.Store.Events(ctx, shard, store.Query{IDs: ids[shard], Partial: t.Partial}, func(ev *store.Event) error {
			for _, step := range fills[ev.TradeID] {
				if ev.Kind == step.Event.Kind && ev.OrderID != step.Event.OrderID {
					step.Counterparty = keep(&ev.Event)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tracer) findCause(ctx context.Context, step *Step) error {
	q := store.Query{From: step.Time, To: step.Time + 1, Partial: true}
	return t.Store.Events(ctx, shardOf(step.Event.OrderID), q, func(ev *store.Event) error {
		if ev.Seq == step.Event.Seq && (ev.Kind == book.Controlled || ev.Kind == book.MassCanceled) {
			step.Cause = keep(&ev.Event)
			return store.Stop
		}
		return nil
	})
}
