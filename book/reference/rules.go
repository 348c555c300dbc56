package reference

import (
	"bytes"
	"cmp"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

var (
	directions   = map[book.Side]int{book.Buy: +1, book.Sell: -1, book.SellShort: -1, book.SellShortExempt: -1}
	ordTypes     = map[book.OrdType]bool{book.LimitOrder: true, book.MarketOrder: true}
	timesInForce = map[book.TimeInForce]bool{book.Day: true, book.GTC: true, book.GTD: true, book.IOC: true, book.FOK: true}
)

// checkOrder returns the first rule that a NewOrder breaks.
func (m *Market) checkOrder(s *session) book.Reason {
	c, o := &m.cmd, &order{Event: m.echo()}
	in := m.instruments[string(c.Symbol)]
	if in == nil {
		return cmp.Or(c.Fault, book.UnknownSymbol)
	}
	return cmp.Or(
		c.Fault,
		when(m.killed(s), book.Killed),
		closedDoors[in.told],
		when(directions[c.Side] == 0, book.UnsupportedSide),
		when(!ordTypes[c.OrdType] && !isStop(c.OrdType), book.UnsupportedOrdType),
		when(!timesInForce[c.TimeInForce], book.UnsupportedTimeInForce),
		checkAmount(c.Qty, in.lot, book.BadQty, book.OffLot),
		when(hasPrice(c.OrdType), checkAmount(c.Price, in.tick, book.BadPrice, book.OffTick)),
		when(c.MinQty > c.Qty, book.BadMinQty),
		m.checkHandling(o),
		in.checkLimits(o, isStop(o.OrdType)),
		when((isStop(c.OrdType) || rests(c.OrdType, c.TimeInForce)) && m.overfull(s, weight(o)), book.TooManyOpenOrders),
	)
}

// checkAmendment returns the first rule that a Cancel or a Replace breaks.
func (m *Market) checkAmendment(o *order) book.Reason {
	c := &m.cmd
	if o == nil {
		return cmp.Or(c.Fault, book.UnknownOrder)
	}
	reason := cmp.Or(
		c.Fault,
		when(o.LeavesQty == 0, book.TooLate),
		when(len(c.Symbol) > 0 && !bytes.Equal(c.Symbol, o.Symbol), book.OrderMismatch),
		when(c.Side != 0 && directions[c.Side] != directions[o.Side], book.OrderMismatch),
		when(c.OrderID != 0 && c.OrderID != o.OrderID, book.OrderMismatch),
		when(c.Kind == book.Replace && c.OrdType != 0 && c.OrdType != o.OrdType, book.OrderMismatch),
		when(len(c.OrigClOrdID) > 0 && !bytes.Equal(c.OrigClOrdID, o.ClOrdID), book.StaleClOrdID),
	)
	if reason != 0 || c.Kind == book.Cancel {
		return reason
	}
	in, next := m.instruments[string(o.Symbol)], m.restated(o)
	lowers := next.Qty < o.Qty && next.Price == o.Price && next.TimeInForce == o.TimeInForce && next.Handling == o.Handling
	return cmp.Or(
		when(!lowers || in.told != book.CancelOnly, closedDoors[in.told]),
		when(c.TimeInForce != 0 && !timesInForce[c.TimeInForce] || !o.Waiting && !rests(o.OrdType, c.TimeInForce), book.UnsupportedTimeInForce),
		checkAmount(c.Qty, in.lot, book.BadQty, book.OffLot),
		when(hasPrice(o.OrdType), checkAmount(c.Price, in.tick, book.BadPrice, book.OffTick)),
		when(c.Qty <= o.CumQty, book.QtyNotAboveFilled),
		when(c.MinQty != 0 && c.MinQty != o.MinQty, book.BadMinQty),
		when(isStop(o.OrdType) && !o.Waiting && next.StopPx != o.StopPx, book.BadStopPx),
		m.checkHandling(next),
		when(m.overfull(m.session(), weight(next)-weight(o)), book.TooManyOpenOrders),
		when(!lowers, in.checkLimits(next, o.Waiting)),
	)
}

func checkAmount[T book.Price | book.Qty](amount, step T, bad, offStep book.Reason) book.Reason {
	return cmp.Or(when(!possible(amount), bad), when(amount%step != 0, offStep))
}

func possible[T book.Price | book.Qty](amount T) bool { return amount > 0 && amount <= decimal.Max }

func named(clOrdID []byte) bool { return len(clOrdID) > 0 && len(clOrdID) <= book.MaxIDLength }

func when(broken bool, reason book.Reason) book.Reason {
	if broken {
		return reason
	}
	return 0
}
