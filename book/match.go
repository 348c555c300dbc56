package book

import (
	"fixvenue/book/internal/store"
	"fixvenue/spec/decimal"
)

// execute trades an open order that is not resting, and then rests or closes it.
func (m *Market) execute(in *instrument, ref store.Ref, o *order) {
	own, opposite := in.sides(o.side)
	limit := rank(decimal.Max)
	if !o.ordType.AtMarket() {
		limit = opposite.rank(o.price)
	}
	least := m.leastFill(o)
	enough := least == 0 || opposite.offers(least, limit)
	if enough {
		for o.open() {
			l := opposite.bestWithin(limit)
			if l == nil {
				break
			}
			m.trade(o, l)
		}
	}
	switch {
	case !o.open():
		m.close(o, StatusFilled)
	case enough && mayRest(o.ordType, o.timeInForce):
		if x := m.iceberg(o); x != nil {
			x.slice = x.MaxFloor
		}
		m.rest(own, ref, o)
	default:
		m.close(o, StatusCanceled)
		m.report(Canceled, o).Reason = NoLiquidity
	}
}

// leastFill is how much of an order must trade at once for any of it to. An order that has traded has met its MinQty.
func (m *Market) leastFill(o *order) Qty {
	switch {
	case o.timeInForce == FOK:
		return o.qty
	case o.extra == 0 || o.cumQty > 0:
		return 0
	}
	return min(m.handling(o).MinQty, o.qty)
}

// trade matches a taker with the oldest order of a level, at that order's price.
func (m *Market) trade(taker *order, l *level) {
	maker := m.orders.At(l.queue.head)
	qty := min(taker.leavesQty(), maker.leavesQty())
	iceberg := m.iceberg(maker)
	if iceberg != nil {
		qty = min(qty, iceberg.slice)
	}
	m.lastTrade++
	for _, o := range [...]*order{taker, maker} {
		o.fill(maker.price, qty)
		e := m.report(Traded, o)
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.price, qty, TradeID(m.firstID+m.lastTrade), o == maker
	}
	l.reduce(qty)
	m.trigger(l.ladder.instrument, maker.price)
	if !maker.open() {
		m.withdraw(maker, StatusFilled)
	} else if iceberg != nil {
		m.drawSlice(l, l.queue.head, iceberg, qty)
	}
}
