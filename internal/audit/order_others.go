package audit

import (
	"bytes"
	"context"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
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

// findRejects adds the Rejects of the requests that were not taken. A Reject names its request only by number.
func (t *tracer) findRejects(ctx context.Context) error {
	for _, trail := range t.trails {
		steps := trail.Steps // the events, and then the messages in the journal's order
		for i, step := range steps {
			if step.What != notTaken || i+1 < len(steps) && refuses(steps[i+1].Message.Raw, step.Message.Raw) {
				continue
			}
			if err := t.findReject(ctx, trail, step.Message); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tracer) findReject(ctx context.Context, trail *Trail, sent *message.Message) error {
	watcher, met := refusals{}, false
	q := store.Query{From: sent.Time, To: sent.Time + rejectWait, Sessions: []string{string(sent.Session)}, Partial: true}
	return t.Store.Entries(ctx, q, func(e *store.Entry) error {
		met = met || e.Kind == record.Received && bytes.Equal(e.Data, sent.Raw)
		switch request, answer := watcher.watch(e); {
		case request != nil && bytes.Equal(request.Raw, sent.Raw):
			if fix.Get(answer, message.ClOrdID) == nil {
				trail.addMessage(&message.Message{Time: e.Time, Session: e.Session, Firm: sent.Firm, Direction: message.Out, Raw: answer}, book.RequestID{})
			}
			return store.Stop
		case met && (e.Kind == record.Disconnected || e.Kind == record.Taken && e.MsgSeqNum > sent.Number(message.MsgSeqNum)):
			return store.Stop
		}
		return nil
	})
}
