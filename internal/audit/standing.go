package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
)

// standing is what an order's events imply and do not say: its place in time, and how much of it shows.
type standing struct {
	received, priority    book.Time // zero if they are not at hand
	price, stopPx         book.Price
	qty, leaves, maxFloor book.Qty
	slice                 book.Qty // what is left of an iceberg's showing part
}

// standings holds the orders that are open.
type standings map[book.OrderID]standing

// apply follows the book's rules of priority, which docs/orders.md states.
func (open standings) apply(ev *book.Event) (before, after standing) {
	if ev.Kind != book.Accepted && ev.Kind != book.Rejected {
		before = open[ev.OrderID]
	}
	if after = before; !changesOrder(ev) {
		return before, after
	}
	var requeued bool
	switch ev.Kind {
	case book.Accepted:
		after.received, requeued = ev.Time, true
	case book.Triggered:
		requeued = true
	case book.Replaced:
		requeued = before.qty != 0 && (ev.Price != before.price || ev.Qty >= before.qty || ev.MaxFloor != before.maxFloor || ev.StopPx != before.stopPx)
	case book.Traded:
		if ev.Maker && before.slice > 0 {
			after.slice -= ev.LastQty
			requeued = after.slice <= 0 && ev.LeavesQty > 0
		}
	}
	if requeued {
		after.priority, after.slice = ev.Time, ev.MaxFloor
	}
	after.price, after.stopPx, after.qty, after.leaves, after.maxFloor = ev.Price, ev.StopPx, ev.Qty, ev.LeavesQty, ev.MaxFloor
	if ev.LeavesQty > 0 {
		open[ev.OrderID] = after
	} else {
		delete(open, ev.OrderID)
	}
	return before, after
}

// shown is how much of an order the market sees, or would if it rested.
func (s *standing) shown(ev *book.Event) book.Qty {
	switch {
	case ev.Waiting:
		return 0
	case ev.MaxFloor > 0:
		return min(ev.LeavesQty, cmp.Or(s.slice, ev.MaxFloor))
	}
	return ev.LeavesQty
}

// maxRecalled is how many orders are looked up by ID. For more, it is quicker to read every event.
const maxRecalled = 1000

// recall finds where the orders stood that began before the export does and have events in it.
func (r Records) recall(ctx context.Context, x Export, open standings) error {
	for shard := range r.Store.Shards() {
		var oldestNew book.OrderID
		older := map[book.OrderID]bool{}
		err := r.Store.Events(ctx, shard, r.query(x.Scope), func(ev *store.Event) error {
			if ev.Kind == book.Accepted {
				oldestNew = cmp.Or(oldestNew, ev.OrderID)
			} else if id := orderOf(&ev.Event); id != 0 && (oldestNew == 0 || id < oldestNew) && x.has(&ev.Event) {
				older[id] = true
			}
			return nil
		})
		if err != nil {
			return err
		}
		// An order's events come after its acceptance, so reading back to the oldest of those is enough.
		q := store.Query{To: x.From, Sessions: x.Sessions, Partial: r.Partial, Backward: true}
		for id := range older {
			if len(older) <= maxRecalled {
				q.IDs = append(q.IDs, decimalID(id))
			}
		}
		if len(older) == 0 {
			continue
		}
		oldest, since := slices.Min(slices.Collect(maps.Keys(older))), book.Time(0)
		err = r.Store.Events(ctx, shard, q, func(ev *store.Event) error {
			if ev.Kind == book.Accepted && ev.OrderID == oldest {
				since = ev.Time
				return store.Stop
			}
			return nil
		})
		if q.From, q.Backward, q.Partial = since, false, true; err == nil {
			err = r.Store.Events(ctx, shard, q, func(ev *store.Event) error {
				if older[ev.OrderID] {
					open.apply(&ev.Event)
				}
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
