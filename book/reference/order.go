package reference

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"fixvenue/book"
)

// order keeps its state as the event that would report it.
type order struct {
	book.Event
	entered  time.Time
	notional big.Int
	refusal  book.Reason
	shown    book.Qty // while it rests
}

func (m *Market) execute(o *order) {
	in := m.instruments[string(o.Symbol)]
	makers := o.makersAmong(in.resting)
	short := o.CumQty == 0 && !enough(makers, min(o.MinQty, o.Qty))
	if short || o.TimeInForce == book.FOK && !enough(makers, o.Qty) {
		m.cancelUnasked(o, book.NoLiquidity)
		return
	}
	for ; o.LeavesQty > 0 && len(makers) > 0; makers = o.makersAmong(in.resting) {
		m.trade(o, makers[0])
	}
	switch {
	case o.LeavesQty == 0:
		m.close(o, book.StatusFilled)
	case rests(o.OrdType, o.TimeInForce):
		m.show(o)
	default:
		m.cancelUnasked(o, book.NoLiquidity)
	}
}

// makersAmong returns the orders that o may trade with, in price-time priority.
func (o *order) makersAmong(resting []*order) []*order {
	worse := func(a, b book.Price) int {
		if o.Side == book.Buy {
			return int(a - b)
		}
		return int(b - a)
	}
	var makers []*order
	for _, other := range resting {
		opposite := (other.Side == book.Buy) != (o.Side == book.Buy)
		if opposite && (!hasPrice(o.OrdType) || worse(other.Price, o.Price) <= 0) {
			makers = append(makers, other)
		}
	}
	slices.SortStableFunc(makers, func(a, b *order) int { return worse(a.Price, b.Price) })
	return makers
}

func enough(makers []*order, qty book.Qty) bool {
	for _, maker := range makers {
		qty -= min(qty, maker.LeavesQty)
	}
	return qty == 0
}

func (m *Market) trade(taker, maker *order) {
	m.trades++
	qty := min(taker.LeavesQty, maker.LeavesQty, maker.shown)
	maker.shown -= qty
	for _, o := range []*order{taker, maker} {
		o.CumQty += qty
		o.LeavesQty -= qty
		o.Status = book.StatusPartiallyFilled
		if o.LeavesQty == 0 {
			o.Status = book.StatusFilled
		}
		o.notional.Add(&o.notional, new(big.Int).Mul(big.NewInt(int64(maker.Price)), big.NewInt(int64(qty))))
		rounded := new(big.Int).Add(&o.notional, big.NewInt(int64(o.CumQty/2)))
		o.AvgPx = book.Price(rounded.Div(rounded, big.NewInt(int64(o.CumQty))).Int64())

		e := o.Event
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.Price, qty, book.TradeID(m.firstID+m.trades), o == maker
		m.emit(book.Traded, e)
	}
	m.trigger(m.instruments[string(maker.Symbol)], maker.Price)
	if maker.LeavesQty == 0 {
		m.close(maker, book.StatusFilled)
	} else if maker.shown == 0 {
		m.show(maker)
	}
}

// show puts an order, or its next slice, behind all that rest.
func (m *Market) show(o *order) {
	in := m.instruments[string(o.Symbol)]
	in.resting, o.shown = append(without(in.resting, o), o), cmp.Or(o.MaxFloor, o.LeavesQty)
}

func (m *Market) cancelUnasked(o *order, reason book.Reason) {
	m.close(o, book.StatusCanceled)
	e := o.Event
	e.Reason = reason
	m.emit(book.Canceled, e)
}

func (m *Market) close(o *order, status book.OrdStatus) {
	o.Status, o.LeavesQty, o.Waiting = status, 0, false
	in, s := m.instruments[string(o.Symbol)], m.sessions[string(o.Session)]
	in.resting, in.waiting, s.open = without(in.resting, o), without(in.waiting, o), without(s.open, o)
	m.retire(s, o.ClOrdID)
}

func without(orders []*order, o *order) []*order {
	return slices.DeleteFunc(orders, func(other *order) bool { return other == o })
}

func rests(ordType book.OrdType, timeInForce book.TimeInForce) bool {
	return hasPrice(ordType) && timeInForce != book.IOC && timeInForce != book.FOK
}
