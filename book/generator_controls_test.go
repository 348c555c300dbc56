package book_test

import (
	"fmt"
	"math"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

var members = []string{"C", "A", "B"}

// amount is mostly one of the usual values, and now and then absurd.
func amount[T ~int64](g *generator, usual ...T) T {
	if g.oneIn(15) {
		return pick[T](g, -1, 1, decimal.Max, math.MaxInt64, math.MinInt64)
	}
	return pick(g, usual...)
}

func (g *generator) selfTrade() book.SelfTrade {
	return pick(g, 0, 0, book.CancelNewest, book.CancelOldest, book.CancelOldest, book.CancelBoth, 9)
}

func (g *generator) terms() *book.Control {
	if g.oneIn(6) {
		return nil
	}
	return &book.Control{Firm: pick(g, "", "F", "F", "A"), Terms: book.Terms{
		Grace: amount(g, 0, time.Second, 20*time.Second), DefaultSelfTrade: pick(g, 0, g.selfTrade()), OpenOrders: amount[int64](g, 0, 0, 0, 20),
	}}
}

func (g *generator) rules() *book.Control {
	if g.oneIn(4) {
		return nil
	}
	return &book.Control{Operator: pick(g, "", "op"), Rules: book.Rules{
		Collar: amount[book.BasisPoints](g, 0, 0, 2500, 5000, 10_000), ReferencePx: amount(g, 0, 0, book.Price(g.prices), book.Price(2*g.prices)),
		MaxQty: amount[book.Qty](g, 0, 0, 18), MaxValue: amount[book.Price](g, 0, 1, 2),
		HaltMove: amount[book.BasisPoints](g, 0, 0, 2500, 5000), HaltWindow: amount(g, 0, 2*time.Second, time.Minute), HaltFor: amount(g, 0, time.Second, time.Second),
	}}
}

func (g *generator) schedule() *book.Control {
	if g.oneIn(g.rarity) {
		g.calendar.DayShift = amount(g, 0, 7*time.Hour, 6*time.Hour, -5*time.Hour)
	}
	g.calendar.Closed = g.oneIn(30)
	if g.calendar == (book.Calendar{}) {
		return nil
	}
	return &book.Control{Calendar: g.calendar}
}

func (g *generator) mass(cmd *book.Command) {
	cmd.Kind, cmd.Side = pick(g, book.MassCancel, book.MassStatus, book.MassStatus), pick(g, 0, 0, book.Buy, book.Sell, book.SellShort)
	cmd.Symbol, cmd.Memo = pick(g, nil, cmd.Symbol), pick(g, nil, []byte("memo"))
	if cmd.Kind == book.MassStatus {
		cmd.StatusReqID = fmt.Append(nil, g.count)
		return
	}
	cmd.ClOrdID = fmt.Append(nil, g.count)
	g.sent = append(g.sent, *cmd)
}

// control mostly lifts restrictions, so that most of the time is spent trading.
func (g *generator) control(cmd *book.Command) {
	c := &book.Control{ID: "id", Operator: "op", Comment: "why"}
	cmd.Session, cmd.Control = nil, c
	switch cmd.Kind = pick(g, book.SetState, book.SetState, book.SetState, book.Revive, book.Revive, book.Amend, book.Bust, book.Bust, book.Watch, book.Copy); cmd.Kind {
	case book.SetState:
		cmd.Symbol = pick(g, nil, cmd.Symbol)
		if g.oneIn(8) {
			c.State = pick(g, book.CancelOnly, book.CancelOnly, book.Halted, book.Closed, 9)
		}
	case book.Revive, book.Copy:
		c.Target, c.Firm = pick(g, "", "A", "B", "B"), pick(g, "", "", "F")
		if g.oneIn(15) {
			cmd.Kind = book.Kill
		}
	case book.Amend:
		cmd.Control, cmd.TickSize, cmd.LotSize = g.rules(), pick[book.Price](g, 0, 1, 2, 2, -1), pick[book.Qty](g, 0, 1, 2, 2, -1)
	case book.Bust:
		g.bust(c)
	case book.Watch:
		cmd.Kind = pick(g, book.Watch, book.RenewWatch)
	}
	if g.oneIn(30) {
		cmd.Control = nil
	}
}

func (g *generator) bust(c *book.Control) {
	if len(g.trades) == 0 {
		return
	}
	c.Legs = slices.Clone(g.trades[len(g.trades)-1-g.intN(min(len(g.trades), pick(g, 2, 200)))])
	a, b := &c.Legs[0], &c.Legs[1]
	c.TradeID = a.TradeID
	switch g.intN(20) {
	case 0:
		c.Legs = c.Legs[:g.intN(2)]
	case 1:
		c.TradeID += 1000
		a.TradeID, b.TradeID = c.TradeID, c.TradeID
	case 2:
		a.LastPx = amount(g, 1, a.LastPx+2, decimal.Max)
		b.LastPx = pick(g, a.LastPx, a.LastPx, b.LastPx)
	case 3:
		a.LastQty = amount(g, 1, a.LastQty+2, decimal.Max)
		b.LastQty = a.LastQty
	case 4:
		a.OrderID = pick(g, 0, b.OrderID, a.OrderID-1, math.MaxUint64)
	case 5:
		a.AvgPx, a.CumQty = amount[book.Price](g, 0, 1, decimal.Max), amount(g, 0, a.CumQty+1, decimal.Max)
	case 6:
		*pick(g, &b.Session, &b.Symbol, &b.ClOrdID) = pick(g, nil, []byte("X"))
	case 7:
		a.Side, a.Maker = pick(g, 0, a.Side, b.Side), g.oneIn(2)
	}
}

// saw gives the generator trades to bust. The events must have text of their own.
func (g *generator) saw(events []book.Event) []book.Event {
	for i, e := range events {
		if e.Kind == book.Traded && e.Maker {
			g.trades = append(g.trades, events[i-1:i+1])
		}
	}
	return events
}
