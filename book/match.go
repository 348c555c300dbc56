package book

import (
	"fixvenue/book/internal/store"
	"fixvenue/spec/decimal"
)

// execute trades an open order that is not resting, and then rests or closes it.
func (m *Market) execute(in *instrument, ref store.Ref, o *order) {
	own, opposite := in.sides(o.side)
	limit := rank(decimal.Max)
	if o.ordType == LimitOrder {
		limit = opposite.rank(o.price)
	}
	if o.timeInForce != FOK || opposite.offers(o.qty, limit) {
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
	case mayRest(o.ordType, o.timeInForce):
		m.rest(own, ref, o)
	default:
		m.close(o, StatusCanceled)
		m.report(Canceled, o).Reason = NoLiquidity
	}
}

// trade matches a taker with the oldest order of a level, at that order's price.
func (m *Market) trade(taker *order, l *level) {
	maker := m.orders.At(l.queue.head)
	qty := min(taker.leavesQty(), maker.leavesQty())
	m.lastTrade++
	for _, o := range [...]*order{taker, maker} {
		o.fill(maker.price, qty)
		e := m.report(Traded, o)
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.price, qty, TradeID(m.firstID+m.lastTrade), o == maker
	}
	l.reduce(qty)
	if !maker.open() {
		m.withdraw(maker, StatusFilled)
	}
}
