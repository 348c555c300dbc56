package reference

import (
	"cmp"
	"slices"

	"fixvenue/book"
)

func isStop(ordType book.OrdType) bool {
	return ordType == book.StopOrder || ordType == book.StopLimitOrder
}

func hasPrice(ordType book.OrdType) bool {
	return ordType != book.MarketOrder && ordType != book.StopOrder
}

// enter takes an order that is new, or has lost its place, and then runs the stops that it sets off.
func (m *Market) enter(o *order) {
	in := m.instruments[string(o.Symbol)]
	in.resting, in.waiting = without(in.resting, o), without(in.waiting, o)
	if o.Waiting {
		in.waiting = append(in.waiting, o)
		return
	}
	m.execute(o)
	m.runStops(in)
}

func (m *Market) runStops(in *instrument) {
	for in.told == book.Open && len(in.triggered) > 0 {
		o := in.triggered[0]
		o.Waiting, in.triggered = false, in.triggered[1:]
		m.emit(book.Triggered, o.Event)
		m.execute(o)
	}
}

// trigger queues the stops that a trade reaches: buys and then sells, each in the order that a price passes them.
func (m *Market) trigger(in *instrument, price book.Price) {
	for _, direction := range []int{+1, -1} {
		reached := slices.DeleteFunc(slices.Clone(in.waiting), func(o *order) bool {
			return directions[o.Side] != direction || cmp.Compare(o.StopPx, price) == direction
		})
		slices.SortStableFunc(reached, func(a, b *order) int { return direction * cmp.Compare(a.StopPx, b.StopPx) })
		for _, o := range reached {
			in.waiting, in.triggered = without(in.waiting, o), append(in.triggered, o)
		}
	}
}
