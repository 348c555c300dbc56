package book

import (
	"cmp"
	"slices"

	"fixvenue/book/internal/store"
)

// holdingIndex groups a session's open orders by side and instrument. Only mass requests bring it up to date, so
// orders pay nothing for it. Each order is entered once and dropped once, however many requests there are.
type holdingIndex struct {
	buys, sells map[store.Text][]holding // by symbol; some have closed since
	entries     int
	newest      orderNumber
}

// holding names an order in a way that outlives its place in the slab.
type holding struct {
	number orderNumber
	ref    store.Ref
}

// holdings returns a session's open orders, oldest first. A nil instrument or a zero side stands for all.
func (m *Market) holdings(s *session, in *instrument, side Side) []holding {
	var found []holding
	if in == nil && side == 0 {
		for ref, o := range m.from(s.open.head, inSession) {
			found = append(found, holding{o.number, ref})
		}
		return found
	}
	x := &s.holdings
	m.catchUp(s)
	collect := func(groups map[store.Text][]holding, symbol store.Text) {
		open := slices.DeleteFunc(groups[symbol], m.gone)
		x.entries -= len(groups[symbol]) - len(open)
		if groups[symbol], found = open, append(found, open...); len(open) == 0 {
			delete(groups, symbol)
		}
	}
	for _, each := range [...]Side{Buy, Sell} {
		switch groups := x.on(each); {
		case side != 0 && side.sells() != each.sells():
		case in != nil:
			collect(groups, in.symbol)
		default:
			for symbol := range groups {
				collect(groups, symbol)
			}
		}
	}
	slices.SortFunc(found, func(a, b holding) int { return cmp.Compare(a.number, b.number) })
	return found
}

// catchUp enters the orders that are new since the last time. It starts afresh once most entries have closed.
func (m *Market) catchUp(s *session) {
	x := &s.holdings
	if x.buys == nil || x.entries > 2*s.openCount {
		*x = holdingIndex{buys: map[store.Text][]holding{}, sells: map[store.Text][]holding{}}
	}
	var first store.Ref
	for ref := s.open.tail; ref != 0 && m.orders.At(ref).number > x.newest; ref = m.orders.At(ref).links[inSession].prev {
		first = ref
	}
	for ref, o := range m.from(first, inSession) {
		groups := x.on(o.side)
		groups[o.symbol] = append(groups[o.symbol], holding{o.number, ref})
		x.entries, x.newest = x.entries+1, o.number
	}
}

func (x *holdingIndex) on(side Side) map[store.Text][]holding {
	if side == Buy {
		return x.buys
	}
	return x.sells
}

func (m *Market) gone(h holding) bool {
	o := m.orders.At(h.ref)
	return o.number != h.number || !o.open()
}
