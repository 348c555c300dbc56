package book

import (
	"math"
	"time"
)

// MaxLookAhead is how many resting orders may count towards a stop order's FOK or MinQty, where an instrument's Rules
// or self-trade prevention could stop it short. One trade can trigger any number of stops, and each might otherwise
// read the whole book and trade nothing.
const MaxLookAhead = 1000

// ShortSight is how long the same holds for a session's other orders, once one has fallen short with more than
// MaxLookAhead within its reach. Each of those could read the whole book for nothing too.
const ShortSight = time.Second

// enough reports whether an order can trade its FOK or MinQty at once.
func (m *Market) enough(o *order, opposite *ladder, limit rank) bool {
	need, in := m.leastFill(o), opposite.instrument
	if need <= 0 {
		return true
	}
	s, stop, hindered := m.owner(o), o.ordType.stops(), in.HaltMove > 0 || m.selfTrade(o) != 0
	switch {
	case stop && (hindered || in.Collar > 0 || in.MaxValue > 0), !stop && m.time < s.shortSightEnds:
		return m.rehearse(o, need, opposite, limit, MaxLookAhead)
	case opposite.offers(need, limit) && (!hindered || m.rehearse(o, need, opposite, limit, math.MaxInt)):
		return true
	case !stop && opposite.crowded(limit):
		s.shortSightEnds = m.time.add(ShortSight)
	}
	return false
}

// crowded reports whether more than MaxLookAhead orders rest within the limit.
func (d *ladder) crowded(limit rank) bool {
	orders := 0
	for l := d.best; l.rank <= limit && orders <= MaxLookAhead; l = l.behind {
		orders += int(l.orders)
	}
	return orders > MaxLookAhead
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

// rehearse reports whether sweep would trade need with the first so many makers. At each price the hidden quantity
// comes last, behind any order of the taker's own firm.
func (m *Market) rehearse(taker *order, need Qty, opposite *ladder, limit rank, makers int) bool {
	var (
		in        = opposite.instrument
		selfTrade = m.selfTrade(taker)
		prices    = in.moves.span(m.time, in.HaltWindow)
		found     uint128
	)
	for l := opposite.best; l.rank <= limit && found.less(wide(need)); l = l.behind {
		var hidden uint128
		for _, maker := range m.from(l.queue.head, inLevel) {
			own := selfTrade != 0 && m.owner(taker).sameFirm(m.owner(maker))
			switch makers--; {
			case makers < 0, own && selfTrade != CancelOldest:
				return false
			case own:
				continue
			case in.HaltMove > 0 && !prices.stretch(maker.price, in.HaltMove):
				return false
			}
			hidden.add(wide(m.hidden(maker)))
			if found.add(wide(maker.leavesQty() - m.hidden(maker))); !found.less(wide(need)) {
				return true
			}
		}
		found.add(hidden)
	}
	return !found.less(wide(need))
}
