package book

import "iter"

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

// Resting yields an instrument's bids and then its asks in priority order, each as a StatusReported event with no Seq,
// Time or ExecID. It includes hidden quantity, so it is not for members. The loop must not call Apply.
func (m *Market) Resting(symbol []byte) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		in := m.instruments.find(symbol)
		if in == nil {
			return
		}
		for _, d := range [...]*ladder{&in.bids, &in.asks} {
			for l := d.best; l != &d.end; l = l.behind {
				for _, o := range m.from(l.queue.head, inLevel) {
					e := Event{Kind: StatusReported}
					if m.describe(&e, o); !yield(e) {
						return
					}
				}
			}
		}
	}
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
