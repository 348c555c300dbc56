package book

import (
	"bytes"
	"slices"

	"fixvenue/spec/decimal"
)

// bust undoes a trade. The book keeps no trades, so it takes the Legs' word for whatever it cannot check.
func (m *Market) bust(c *Control) Reason {
	if _, again := slices.BinarySearch(m.busted, c.TradeID); again {
		return AlreadyBusted
	}
	if !m.soundLegs(c) {
		return UnknownTrade
	}
	m.busted = withMember(m.busted, c.TradeID, true)
	for i := range c.Legs {
		leg := &c.Legs[i]
		var e *Event
		if o := m.orderAt(m.findOrder(m.numberOf(leg.OrderID))); o != nil {
			e = m.bustHeld(o, leg)
		} else {
			e = m.bustForgotten(leg)
		}
		e.LastPx, e.LastQty, e.TradeID, e.Maker = leg.LastPx, leg.LastQty, leg.TradeID, leg.Maker
		e.Count = int64(leg.ExecID)
	}
	return 0
}

func (m *Market) soundLegs(c *Control) bool {
	if count := uint64(c.TradeID) - m.firstID; len(c.Legs) != 2 || count == 0 || count > m.lastTrade {
		return false
	}
	a, b := &c.Legs[0], &c.Legs[1]
	return a.TradeID == c.TradeID && b.TradeID == c.TradeID && a.LastPx == b.LastPx && a.LastQty == b.LastQty &&
		bytes.Equal(a.Symbol, b.Symbol) && a.Side.sells() != b.Side.sells() && a.Maker != b.Maker && a.OrderID != b.OrderID &&
		m.soundLeg(a) && m.soundLeg(b)
}

func (m *Market) soundLeg(leg *Event) bool {
	in, number := m.instruments.find(leg.Symbol), m.numberOf(leg.OrderID)
	if in == nil || number == 0 || number > m.lastOrder || !leg.Side.trades() || !inRange(leg.LastPx) || !inRange(leg.LastQty) {
		return false
	}
	o := m.orderAt(m.findOrder(number))
	if o == nil {
		return len(leg.Session) > 0 && validClOrdID(leg.ClOrdID) && len(leg.Memo) <= MaxMemoLength &&
			inRange(leg.AvgPx) && inRange(leg.CumQty) && leg.CumQty >= leg.LastQty
	}
	rest, traded := o.notional, product(leg.LastPx, leg.LastQty)
	rest.sub(traded)
	return bytes.Equal(m.owner(o).compID, leg.Session) && o.symbol == in.symbol && o.side.sells() == leg.Side.sells() &&
		o.cumQty >= leg.LastQty && !o.notional.less(traded) && !product(decimal.Max, o.cumQty-leg.LastQty).less(rest)
}

// bustHeld leaves an open order's LeavesQty alone, so its Qty falls with its CumQty.
func (m *Market) bustHeld(o *order, leg *Event) *Event {
	o.cumQty -= leg.LastQty
	o.notional.sub(product(leg.LastPx, leg.LastQty))
	if o.open() {
		slices := m.slices(o)
		o.qty -= leg.LastQty
		m.owner(o).openCount -= slices - m.slices(o)
	}
	switch {
	case o.status == StatusFilled:
		o.status = StatusCanceled
	case o.open() && o.cumQty == 0:
		o.status = StatusNew
	}
	return m.report(Busted, o)
}

// bustForgotten has only the rounded AvgPx to work from.
func (m *Market) bustForgotten(leg *Event) *Event {
	s, e := m.session(leg.Session), m.emit(Busted)
	e.Session, e.Firm = s.compID, s.firm
	e.Symbol, e.ClOrdID, e.Memo, e.OrderID = leg.Symbol, leg.ClOrdID, leg.Memo, leg.OrderID
	e.Side, e.OrdType, e.TimeInForce, e.Handling = leg.Side, leg.OrdType, leg.TimeInForce, leg.Handling
	e.Price, e.Qty, e.CumQty, e.Status = leg.Price, leg.Qty, leg.CumQty-leg.LastQty, StatusCanceled
	if leg.Status == StatusExpired {
		e.Status = StatusExpired
	}
	if notional, traded := product(leg.AvgPx, leg.CumQty), product(leg.LastPx, leg.LastQty); e.CumQty > 0 && traded.less(notional) {
		notional.sub(traded)
		e.AvgPx = notional.per(e.CumQty)
	}
	return e
}
