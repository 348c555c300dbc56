package book

import (
	"iter"
	"slices"
)

// Level is what shows at one price. It leaves out icebergs' hidden quantity, and stops that are waiting.
type Level struct {
	Price  Price
	Qty    Qty // at most decimal.Max, however much more there is
	Orders int64
}

// Depth returns an instrument's best levels, best first: so many of each side, or all if levels is not positive.
func (m *Market) Depth(symbol []byte, levels int) (bids, asks []Level) {
	in := m.instruments.find(symbol)
	if in == nil {
		return nil, nil
	}
	return in.bids.depth(levels), in.asks.depth(levels)
}

// State returns what holds for an instrument, all causes together.
func (m *Market) State(symbol []byte) (state TradingState, listed bool) {
	if in := m.instruments.find(symbol); in != nil {
		return in.effective, true
	}
	return 0, false
}

// Resting yields an instrument's bids and then its asks in priority order, each with the quantity that it shows.
// An order is a StatusReported event with no Seq, Time or ExecID. The loop must not call Apply.
func (m *Market) Resting(symbol []byte) iter.Seq2[Event, Qty] {
	return func(yield func(Event, Qty) bool) {
		in := m.instruments.find(symbol)
		if in == nil {
			return
		}
		for _, d := range [...]*ladder{&in.bids, &in.asks} {
			for l := d.best; l != &d.end; l = l.behind {
				for _, o := range m.from(l.queue.head, inLevel) {
					if !yield(m.view(o), o.leavesQty()-m.hidden(o)) {
						return
					}
				}
			}
		}
	}
}

// Waiting returns an instrument's stop orders as Resting would: those that a halt holds, the buys, and then the sells,
// each in the order in which they would enter.
func (m *Market) Waiting(symbol []byte) []Event {
	in := m.instruments.find(symbol)
	if in == nil {
		return nil
	}
	var stops []Event
	for _, ref := range slices.Concat(in.heldStops.all(), in.asks.stops.all(), in.bids.stops.all()) {
		stops = append(stops, m.view(m.orders.At(ref)))
	}
	return stops
}

func (m *Market) view(o *order) Event {
	e := Event{Kind: StatusReported}
	m.describe(&e, o)
	return e
}

func (d *ladder) depth(most int) []Level {
	var levels []Level
	for l := d.best; l != &d.end && (most <= 0 || len(levels) < most); l = l.behind {
		if !l.empty() {
			levels = append(levels, l.shown())
		}
	}
	return levels
}

func (l *level) shown() Level {
	qty := l.total
	qty.sub(l.hidden)
	return Level{Price: l.price(), Qty: Qty(qty.capped()), Orders: int64(l.orders)}
}
