package reference

import (
	"cmp"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// place is a price on one side.
type place struct {
	side  book.Side
	price book.Price
}

func publicSide(o *order) book.Side {
	if o.Side == book.Buy {
		return book.Buy
	}
	return book.Sell
}

func (in *instrument) display() map[place]book.Level {
	levels := map[place]book.Level{}
	for _, o := range in.resting {
		at := place{publicSide(o), o.Price}
		l := levels[at]
		levels[at] = book.Level{Qty: l.Qty + min(o.shown, o.LeavesQty, decimal.Max-l.Qty), Orders: l.Orders + 1}
	}
	return levels
}

func (m *Market) watch() {
	in := m.instruments[string(m.cmd.Symbol)]
	if in == nil || m.cmd.Kind == book.RenewWatch && in.published == nil {
		m.emit(book.Unwatched, book.Event{Symbol: m.cmd.Symbol, Reason: when(in == nil, book.UnknownSymbol)})
		return
	}
	in.watchedAt = m.ticks
	if m.cmd.Kind == book.Watch {
		in.published = map[place]book.Level{}
		m.emit(book.Watched, book.Event{Symbol: in.symbol, Count: int64(len(in.display()))})
	}
}

// publishLevels compares each watched book with what was last published of it.
func (m *Market) publishLevels() {
	var reductions, others []book.Event
	for _, in := range byName(m.instruments) {
		if in.published == nil {
			continue
		}
		now := in.display()
		places := slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(in.published))
		slices.SortFunc(places, func(a, b place) int {
			return cmp.Or(cmp.Compare(a.side, b.side), directions[a.side]*cmp.Compare(b.price, a.price))
		})
		for _, at := range slices.Compact(places) {
			e := book.Event{Symbol: in.symbol, Side: at.side, Price: at.price, Qty: now[at].Qty, Count: now[at].Orders}
			if e.Qty < in.published[at].Qty {
				reductions = append(reductions, e)
			} else if now[at] != in.published[at] {
				others = append(others, e)
			}
		}
		in.published = now
	}
	for _, e := range append(reductions, others...) {
		m.emit(book.LevelChanged, e)
	}
}
