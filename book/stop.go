package book

import "fixvenue/book/internal/store"

func (t OrdType) stops() bool { return t == StopOrder || t == StopLimitOrder }

// waiting reports whether an order is a stop that no trade has reached. Such an order is in no level.
func (r *records) waiting(o *order) bool {
	return o.ordType.stops() && o.open() && !r.extras.At(o.extra).triggered
}

// stopTurn returns where a stop waits. Rising prices reach buy stops and falling ones sell stops, which is the order
// of the opposite ladder.
func (m *Market) stopTurn(in *instrument, o *order) (*agenda, turn) {
	_, opposite := in.sides(o.side)
	x := m.extras.At(o.extra)
	return &opposite.stops, turn{int64(opposite.rank(x.StopPx)), uint64(x.since)}
}

// enter sends an order that has just been accepted or replaced on its way, and then any stops that it sets off.
func (m *Market) enter(in *instrument, ref store.Ref, o *order) {
	if o.extra != 0 && m.waiting(o) {
		m.extras.At(o.extra).since = m.lastEvent
		m.park(in, ref, o)
		return
	}
	m.execute(in, ref, o)
	// The queue grows as it is read, so a cascade takes no stack. It ends, because a stop is triggered only once.
	for i := 0; i < len(m.triggered); i++ { //nolint:intrange // a range would read the length only once
		stop := m.orders.At(m.triggered[i])
		m.report(Triggered, stop)
		m.execute(in, m.triggered[i], stop)
	}
	m.triggered = m.triggered[:0]
}

func (m *Market) park(in *instrument, ref store.Ref, o *order) {
	stops, t := m.stopTurn(in, o)
	stops.add(t, ref)
}

func (m *Market) unpark(o *order) {
	stops, t := m.stopTurn(m.instrumentOf(o), o)
	stops.remove(t)
}

// trigger queues the stops that a trade reaches, to run once the order that made it is done.
func (m *Market) trigger(in *instrument, price Price) {
	for _, d := range [...]*ladder{&in.asks, &in.bids} {
		for d.stops.due(int64(d.rank(price))) {
			m.extras.At(m.orders.At(d.stops.ref).extra).triggered = true
			m.triggered = append(m.triggered, d.stops.ref)
			d.stops.remove(d.stops.first)
		}
	}
}
