package book

import (
	"cmp"
	"fmt"
	"slices"

	"fixvenue/book/internal/store"
)

// restoredQueue is the orders at one price, in time priority, before they have a level.
type restoredQueue struct {
	ladder *ladder
	price  Price
	orders []store.Ref
}

// levelToCome marks an order that is in a restoredQueue.
const levelToCome = ^store.Ref(0)

func (rs *restorer) readQueued() error {
	number := orderNumber(rs.in.Uint())
	ref := rs.findOrder(number)
	o := rs.orderAt(ref)
	if o == nil || !o.open() || o.level != 0 || rs.waiting(o) {
		return fmt.Errorf("order %d is queued twice, or is not resting", number)
	}
	o.level = levelToCome
	rs.unqueued--
	own, _ := rs.instruments.find(rs.texts.Bytes(o.symbol)).sides(o.side)
	if n := len(rs.queues); n == 0 || rs.queues[n-1].ladder != own || rs.queues[n-1].price != o.price {
		rs.queues = append(rs.queues, restoredQueue{ladder: own, price: o.price})
	}
	q := &rs.queues[len(rs.queues)-1]
	q.orders = append(q.orders, ref)
	return nil
}

// buildLadders rests the orders by price, which keeps the path through each tree in the cache.
func (rs *restorer) buildLadders() {
	slices.SortFunc(rs.queues, func(a, b restoredQueue) int { return cmp.Compare(a.price, b.price) })
	for _, q := range rs.queues {
		for _, ref := range q.orders {
			rs.rest(q.ladder, ref, rs.orders.At(ref))
			rs.changes = rs.changes[:0] // none of it is news to a watcher
		}
	}
}
