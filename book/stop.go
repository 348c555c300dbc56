package book

import "fixvenue/book/internal/store"

func (t OrdType) stops() bool { return t == StopOrder || t == StopLimitOrder }

// waiting reports whether an order is a stop that has not entered the book. Such an order is in no level.
func (r *records) waiting(o *order) bool {
	return o.ordType.stops() && o.open() && !r.extras.At(o.extra).triggered
}

// stopTurn returns where a stop waits. Rising prices reach buy stops and falling ones sell stops, which is the order
// of the opposite ladder.
func (m *Market) stopTurn(in *instrument, o *order) (*agenda, turn) {
	_, opposite := in.sides(o.side)
	x := m.extras.At(o.extra)
	if x.held {
		return &in.heldStops, turn{tie: uint64(x.since)}
	}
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
	if len(m.triggered) > 0 {
		m.runStops(in)
	}
}

// runStops empties the queue of triggered stops. It grows as it is read, so a cascade takes no stack. It ends, because
// a stop is triggered only once. Those that a halt overtakes are held, in their order, until trading resumes.
func (m *Market) runStops(in *instrument) {
	for i := 0; i < len(m.triggered); i++ { //nolint:intrange // a range would read the length only once
		ref := m.triggered[i]
		stop := m.orders.At(ref)
		if in.effective == Open {
			m.report(Triggered, stop)
			m.execute(in, ref, stop)
			continue
		}
		x := m.extras.At(stop.extra)
		x.triggered, x.held, x.since = false, true, EventNum(i)
		m.park(in, ref, stop)
	}
	m.triggered = m.triggered[:0]
}

func (m *Market) releaseStops(in *instrument) {
	m.queueStops(&in.heldStops, 0)
	m.runStops(in)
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
		m.queueStops(&d.stops, int64(d.rank(price)))
	}
}

func (m *Market) queueStops(stops *agenda, reached int64) {
	for stops.due(reached) {
		x := m.extras.At(m.orders.At(stops.ref).extra)
		x.triggered, x.held = true, false
		m.triggered = append(m.triggered, stops.ref)
		stops.remove(stops.first)
	}
}
