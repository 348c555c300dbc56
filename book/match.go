package book

import (
	"cmp"

	"fixvenue/book/internal/store"
)

// execute trades an open order that is not resting, and then rests or closes it.
func (m *Market) execute(in *instrument, ref store.Ref, o *order) {
	own, opposite := in.sides(o.side)
	wanted, rests := noLimit, mayRest(o.ordType, o.timeInForce)
	if !o.ordType.AtMarket() {
		wanted = opposite.rank(o.price)
	}
	limit, confined := wanted, Reason(0)
	if o.ordType != LimitOrder {
		limit, confined = in.confine(o, wanted)
	}
	var stopped Reason
	if (o.extra != 0 || o.timeInForce == FOK) && !m.enough(o, opposite, limit) {
		stopped = NoLiquidity
	} else if opposite.best.rank <= limit {
		stopped = m.sweep(o, opposite, limit)
	}
	if stopped == 0 && confined != 0 && (rests || opposite.bestWithin(wanted) != nil) {
		stopped = confined
	}
	switch {
	case !o.open():
		m.close(o, StatusFilled)
	case stopped == 0 && rests:
		if o.extra != 0 {
			x := m.extras.At(o.extra)
			x.slice = x.MaxFloor
		}
		m.rest(own, ref, o)
	default:
		m.close(o, StatusCanceled)
		m.report(Canceled, o).Reason = cmp.Or(stopped, NoLiquidity)
	}
}

// sweep trades an order as far as its limit. If something stops it short, it says what, and the order must not rest.
func (m *Market) sweep(taker *order, opposite *ladder, limit rank) Reason {
	in, selfTrade := opposite.instrument, m.selfTrade(taker)
	for taker.open() {
		l := opposite.bestWithin(limit)
		if l == nil {
			break
		}
		maker := m.orders.At(l.queue.head)
		if selfTrade != 0 && m.owner(taker).sameFirm(m.owner(maker)) {
			if selfTrade != CancelNewest {
				m.cancel(maker, SelfTradePrevented)
			}
			if selfTrade != CancelOldest {
				return SelfTradePrevented
			}
			continue
		}
		if in.HaltMove > 0 {
			if prices := in.moves.span(m.time, in.HaltWindow); !prices.stretch(maker.price, in.HaltMove) {
				m.halt(in)
				return MarketHalted
			}
			in.moves.record(maker.price, m.time)
		}
		m.trade(taker, maker, l)
	}
	return 0
}

func (m *Market) selfTrade(taker *order) SelfTrade {
	if taker.extra != 0 && m.handling(taker).SelfTrade != 0 {
		return m.handling(taker).SelfTrade
	}
	return m.owner(taker).DefaultSelfTrade
}

// trade matches a taker with the oldest order of a level, at that order's price.
func (m *Market) trade(taker, maker *order, l *level) {
	in, hidden := l.ladder.instrument, m.hidden(maker)
	qty := min(taker.leavesQty(), maker.leavesQty()-hidden)
	m.lastTrade++
	in.last = maker.price
	id := TradeID(m.firstID + m.lastTrade)
	for _, o := range [...]*order{taker, maker} {
		o.fill(maker.price, qty)
		e := m.report(Traded, o)
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.price, qty, id, o == maker
	}
	if in.watched() {
		own, _ := in.sides(taker.side)
		e := m.emitPublic(Printed, in)
		e.Side, e.LastPx, e.LastQty, e.TradeID = own.side(), maker.price, qty, id
	}
	m.reduce(l, qty)
	if in.asks.stops.ref|in.bids.stops.ref != 0 {
		m.trigger(in, maker.price)
	}
	if !maker.open() {
		m.withdraw(maker, StatusFilled)
	} else if maker.extra != 0 && m.handling(maker).MaxFloor > 0 {
		m.drawSlice(l, qty, hidden)
	}
}
