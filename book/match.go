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
	enough := o.extra == 0 && o.timeInForce != FOK || opposite.offers(m.leastFill(o), limit)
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
		if o.extra != 0 {
			x := m.extras.At(o.extra)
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
	case o.cumQty > 0:
		return 0
	}
	return min(m.handling(o).MinQty, o.qty)
}

// trade matches a taker with the oldest order of a level, at that order's price.
func (m *Market) trade(taker *order, l *level) {
	maker := m.orders.At(l.queue.head)
	qty := min(taker.leavesQty(), maker.leavesQty())
	iceberg := maker.extra != 0 && m.handling(maker).MaxFloor > 0
	if iceberg {
		qty = min(qty, m.extras.At(maker.extra).slice)
	}
	m.lastTrade++
	for _, o := range [...]*order{taker, maker} {
		o.fill(maker.price, qty)
		e := m.report(Traded, o)
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.price, qty, TradeID(m.firstID+m.lastTrade), o == maker
	}
	l.reduce(qty)
	if in := l.ladder.instrument; in.asks.stops.ref|in.bids.stops.ref != 0 {
		m.trigger(in, maker.price)
	}
	if !maker.open() {
		m.withdraw(maker, StatusFilled)
	} else if iceberg {
		m.drawSlice(l, qty)
	}
}
