package reference

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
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
	barrier := in.barrier(o)
	var stopped book.Reason
	if o.CumQty == 0 && !m.enough(o, min(o.MinQty, o.Qty)) || o.TimeInForce == book.FOK && !m.enough(o, o.Qty) {
		stopped = book.NoLiquidity
		makers := o.makersAmong(in.resting)
		if end := slices.IndexFunc(makers, func(maker *order) bool { return barrier(maker.Price) != 0 }); end >= 0 {
			makers = makers[:end]
		}
		if len(makers) > book.MaxLookAhead && !isStop(o.OrdType) && !m.shortSighted(o) {
			m.sessions[string(o.Session)].fellShort = new(m.cmd.Time)
		}
	}
	for stopped == 0 && o.LeavesQty > 0 {
		makers := o.makersAmong(in.resting)
		if len(makers) == 0 {
			break
		}
		if stopped = barrier(makers[0].Price); stopped == 0 {
			stopped = m.meet(in, o, makers[0])
		}
	}
	if rests(o.OrdType, o.TimeInForce) {
		stopped = cmp.Or(stopped, barrier(o.Price))
	}
	switch {
	case o.LeavesQty == 0:
		m.close(o, book.StatusFilled)
	case stopped == 0 && rests(o.OrdType, o.TimeInForce):
		m.show(o)
	default:
		m.cancelUnasked(o, cmp.Or(stopped, book.NoLiquidity))
	}
}

// meet trades two orders if they may, and returns why the taker must stop, if it must.
func (m *Market) meet(in *instrument, taker, maker *order) book.Reason {
	switch prevention := m.prevention(taker, maker); {
	case prevention == book.CancelNewest:
		return book.SelfTradePrevented
	case prevention != 0:
		m.cancelUnasked(maker, book.SelfTradePrevented)
		return when(prevention != book.CancelOldest, book.SelfTradePrevented)
	case in.halts(in.history, sale{maker.Price, m.cmd.Time}):
		m.halt(in)
		return book.MarketHalted
	}
	m.trade(in, taker, maker)
	return 0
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

func (m *Market) shortSighted(o *order) bool {
	if in := m.instruments[string(o.Symbol)]; isStop(o.OrdType) {
		return in.Collar != 0 || in.MaxValue != 0 || in.HaltMove != 0 || m.prevention(o, o) != 0
	}
	since := m.sessions[string(o.Session)].fellShort
	return since != nil && m.cmd.Time-*since < book.Time(book.ShortSight)
}

// enough plays an order's arrival on copies, a slice at a time, to see whether it would trade qty.
func (m *Market) enough(o *order, qty book.Qty) bool {
	if qty == 0 {
		return true
	}
	in := m.instruments[string(o.Symbol)]
	barrier, history, seen := in.barrier(o), slices.Clone(in.history), map[book.OrderID]bool{}
	shortSighted := m.shortSighted(o)
	var queue []*order
	for _, maker := range o.makersAmong(in.resting) {
		queue = append(queue, &order{Event: maker.Event, shown: maker.shown})
	}
	for qty > 0 && len(queue) > 0 {
		maker, next := queue[0], sale{queue[0].Price, m.cmd.Time}
		queue, seen[maker.OrderID] = queue[1:], true
		switch prevention := m.prevention(o, maker); {
		case barrier(maker.Price) != 0, shortSighted && len(seen) > book.MaxLookAhead:
			return false
		case prevention == book.CancelOldest:
			continue
		case prevention != 0, in.halts(history, next):
			return false
		}
		slice := min(maker.shown, maker.LeavesQty)
		qty, history = qty-slice, append(history, next)
		if maker.LeavesQty, maker.shown = maker.LeavesQty-slice, maker.MaxFloor; maker.LeavesQty > 0 {
			queue = o.makersAmong(append(queue, maker))
		}
	}
	return qty <= 0
}

func (m *Market) trade(in *instrument, taker, maker *order) {
	m.trades++
	qty, id := min(taker.LeavesQty, maker.LeavesQty, maker.shown), book.TradeID(m.firstID+m.trades)
	maker.shown -= qty
	for _, o := range []*order{taker, maker} {
		o.count(maker.Price, qty)
		o.LeavesQty -= qty
		o.Status = book.StatusPartiallyFilled
		if o.LeavesQty == 0 {
			o.Status = book.StatusFilled
		}
		e := o.Event
		e.LastPx, e.LastQty, e.TradeID, e.Maker = maker.Price, qty, id, o == maker
		m.emit(book.Traded, e)
	}
	if in.published != nil {
		m.emit(book.Printed, book.Event{Symbol: in.symbol, Side: publicSide(taker), LastPx: maker.Price, LastQty: qty, TradeID: id})
	}
	in.last = maker.Price
	if in.HaltMove != 0 {
		in.history = append(in.history, sale{maker.Price, m.cmd.Time})
	}
	m.trigger(in, maker.Price)
	if maker.LeavesQty == 0 {
		m.close(maker, book.StatusFilled)
	} else if maker.shown == 0 {
		m.show(maker)
	}
}

// count adds a trade to an order's CumQty and AvgPx, or with a negative quantity takes it out.
func (o *order) count(price book.Price, qty book.Qty) {
	o.CumQty, o.AvgPx = o.CumQty+qty, 0
	o.notional.Add(&o.notional, times(price, qty))
	if o.CumQty == 0 || o.notional.Sign() <= 0 {
		return
	}
	rounded := new(big.Int).Add(&o.notional, big.NewInt(int64(o.CumQty/2)))
	o.AvgPx = decimal.Max
	if rounded.Div(rounded, big.NewInt(int64(o.CumQty))).Cmp(big.NewInt(decimal.Max)) < 0 {
		o.AvgPx = book.Price(rounded.Int64())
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
	in.triggered = without(in.triggered, o)
	m.retire(s, o.ClOrdID)
}

func without(orders []*order, o *order) []*order {
	return slices.DeleteFunc(orders, func(other *order) bool { return other == o })
}

func rests(ordType book.OrdType, timeInForce book.TimeInForce) bool {
	return hasPrice(ordType) && timeInForce != book.IOC && timeInForce != book.FOK
}
