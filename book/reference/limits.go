package reference

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// sale is a price, and when it was set.
type sale struct {
	price book.Price
	at    book.Time
}

var closedDoors = map[book.TradingState]book.Reason{
	book.CancelOnly: book.MarketCancelOnly, book.Halted: book.MarketHalted, book.Closed: book.MarketClosed,
}

func (in *instrument) lastPrice() book.Price { return cmp.Or(in.last, in.ReferencePx) }

// bestFor returns the best price on offer to an order, whatever its limit, or zero.
func (in *instrument) bestFor(o *order) book.Price {
	anyPrice := &order{Event: book.Event{Side: o.Side, OrdType: book.MarketOrder}}
	if makers := anyPrice.makersAmong(in.resting); len(makers) > 0 {
		return makers[0].Price
	}
	return 0
}

func (in *instrument) checkLimits(o *order, waits bool) book.Reason {
	valuedAt := cmp.Or(o.Price, o.StopPx)
	if !waits && (o.Side != book.Buy || o.OrdType == book.MarketOrder) {
		valuedAt = max(valuedAt, in.bestFor(o))
	}
	return cmp.Or(
		when(in.MaxQty != 0 && o.Qty > in.MaxQty, book.OverMaxQty),
		when(in.overValue(o, valuedAt), book.OverMaxValue),
		when(!waits && hasPrice(o.OrdType) && in.overCollar(o, in.lastPrice(), o.Price), book.OutsideCollar),
	)
}

func (in *instrument) overValue(o *order, price book.Price) bool {
	return in.MaxValue != 0 && times(price, o.Qty).Cmp(times(in.MaxValue, decimal.One)) > 0
}

func (in *instrument) overCollar(o *order, around, price book.Price) bool {
	return in.Collar != 0 && around != 0 && cmp.Compare(price, around) == directions[o.Side] && moved(around, price, in.Collar)
}

// barrier returns a test of whether an order that arrives now may trade at a price, which says why not.
func (in *instrument) barrier(o *order) func(book.Price) book.Reason {
	around, best := in.lastPrice(), in.bestFor(o)
	if !hasPrice(o.OrdType) {
		around = cmp.Or(around, best)
	}
	return func(price book.Price) book.Reason {
		switch {
		case o.OrdType == book.LimitOrder:
			return 0
		case o.Side != book.Buy:
			return cmp.Or(when(in.overValue(o, best), book.OverMaxValue), when(in.overCollar(o, around, price), book.OutsideCollar))
		case !in.overCollar(o, around, price):
			return when(in.overValue(o, price), book.OverMaxValue)
		}
		// The lower of the two bounds is the one that stops a buyer.
		edge := new(big.Int).Div(times(around, book.Qty(in.Collar)), big.NewInt(10_000))
		return cmp.Or(when(in.overValue(o, around+book.Price(edge.Int64())), book.OverMaxValue), book.OutsideCollar)
	}
}

// halts reports whether a trade would be too far from a price that has stood within the window.
func (in *instrument) halts(history []sale, next sale) bool {
	for i, past := range slices.Backward(history) {
		if in.HaltMove == 0 || i+1 < len(history) && time.Duration(next.at-history[i+1].at) > in.HaltWindow {
			break
		}
		if moved(past.price, next.price, in.HaltMove) {
			return true
		}
	}
	return false
}

func (m *Market) halt(in *instrument) {
	in.state, in.told = book.Halted, book.Halted
	in.timedHalt, in.haltedAt, in.haltFor = in.HaltFor > 0, m.cmd.Time, in.HaltFor
	m.emit(book.StateChanged, book.Event{Symbol: in.symbol, Reason: book.PriceMoved, Control: &book.Control{State: book.Halted}})
}

func moved(from, to book.Price, most book.BasisPoints) bool {
	return times(to-from, 10_000).CmpAbs(times(from, book.Qty(most))) > 0
}

func times(price book.Price, qty book.Qty) *big.Int {
	return new(big.Int).Mul(big.NewInt(int64(price)), big.NewInt(int64(qty)))
}
