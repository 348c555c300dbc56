package reference

import (
	"cmp"
	"slices"

	"fixvenue/book"
)

// restated returns an order as the Replace would leave it.
func (m *Market) restated(o *order) *order {
	c, next := &m.cmd, &order{Event: o.Event}
	next.Price, next.Qty, next.LeavesQty = c.Price, c.Qty, c.Qty-o.CumQty
	next.Side, next.TimeInForce = cmp.Or(c.Side, o.Side), cmp.Or(c.TimeInForce, o.TimeInForce)
	next.PostOnly = c.PostOnly || o.PostOnly
	next.MaxFloor = cmp.Or(c.MaxFloor, o.MaxFloor)
	next.SelfTrade = cmp.Or(c.SelfTrade, o.SelfTrade)
	if next.TimeInForce != book.GTD {
		next.ExpireTime, next.ExpireByDate = 0, false
	}
	if c.ExpireTime != 0 {
		next.ExpireTime, next.ExpireByDate = c.ExpireTime, c.ExpireByDate
	}
	next.StopPx = cmp.Or(c.StopPx, o.StopPx)
	if !hasPrice(o.OrdType) {
		next.Price = 0
	}
	return next
}

// checkHandling returns the first rule of book.Handling that an order would break.
func (m *Market) checkHandling(o *order) book.Reason {
	in := m.instruments[string(o.Symbol)]
	return cmp.Or(
		when(o.SelfTrade > book.CancelBoth, book.UnsupportedInstruction),
		when(o.PostOnly && !rests(o.OrdType, o.TimeInForce), book.ConflictingInstructions),
		when(o.PostOnly && o.MinQty != 0, book.ConflictingInstructions),
		when(o.ExpireTime != 0 && o.TimeInForce != book.GTD, book.ConflictingInstructions),
		when(isStop(o.OrdType) && o.PostOnly || !isStop(o.OrdType) && o.StopPx != 0, book.ConflictingInstructions),
		when(o.OrdType == book.StopLimitOrder && (o.MinQty != 0 || o.TimeInForce == book.FOK), book.ConflictingInstructions),
		when(isStop(o.OrdType), checkAmount(o.StopPx, in.tick, book.BadStopPx, book.BadStopPx)),
		when(o.MinQty < 0, book.BadMinQty),
		when(o.MaxFloor < 0 || weight(o) > book.MaxSlices, book.BadMaxFloor),
		when(weight(o) > 1 && o.MaxFloor%in.lot != 0, book.BadMaxFloor),
		when(m.overdue(o), book.BadExpiry),
		when(o.PostOnly && len(o.makersAmong(in.resting)) > 0, book.WouldTake),
	)
}

// weight is what orders count for towards the bound on open ones.
func weight(orders ...*order) (sum int) {
	for _, o := range orders {
		each := cmp.Or(max(o.MaxFloor, 0), max(o.Qty, 1))
		sum += int(o.Qty / each)
		if o.Qty%each != 0 {
			sum++
		}
	}
	return sum
}

// expire closes the GTD orders whose time has come.
func (m *Market) expire(byDate bool) {
	var due []*order
	for _, s := range m.sessions {
		for _, o := range s.open {
			if m.overdue(o) && o.ExpireByDate == byDate {
				due = append(due, o)
			}
		}
	}
	slices.SortFunc(due, func(a, b *order) int {
		return cmp.Or(cmp.Compare(a.ExpireTime, b.ExpireTime), cmp.Compare(a.OrderID, b.OrderID))
	})
	for _, o := range due {
		m.close(o, book.StatusExpired)
		m.emit(book.Expired, o.Event)
	}
}
