package book

import "fixvenue/book/internal/store"

// readAhead brings what requests will probably need into the cache, and changes nothing. See store.Batch.
func (m *Market) readAhead(ids []identifiers) {
	var (
		own, orig        [ReadAhead]store.Spot
		requests, amends int
		sum              uint32
	)
	for i := range ids {
		if id := &ids[i]; id.session != nil {
			own[requests], orig[amends] = id.session.byClOrdID.Spot(id.clOrdID), id.session.byClOrdID.Spot(id.origClOrdID)
			requests++
			if id.amends {
				amends++
			}
		}
	}
	for _, spot := range own[:requests] {
		sum += spot.Touch()
	}
	for _, spot := range orig[:amends] {
		sum += spot.Touch()
	}
	m.touched = sum + m.touchTargets(orig[:amends])
}

// touchTargets reads the names at some spots, then their orders, and then those orders' neighbours.
func (m *Market) touchTargets(spots []store.Spot) (sum uint32) {
	var (
		names      [ReadAhead]*name
		orders     [ReadAhead]*order
		neighbours [ReadAhead][2]struct{ prev, next *links }
	)
	for i, spot := range spots {
		names[i] = m.names.Peek(spot.Guess())
	}
	for _, n := range names[:len(spots)] {
		sum += n.hash
	}
	for i, n := range names[:len(spots)] {
		orders[i] = m.orders.Peek(n.order)
	}
	for _, o := range orders[:len(spots)] {
		sum += o.touch()
	}
	for i, o := range orders[:len(spots)] {
		for t, l := range &o.links {
			neighbours[i][t].prev, neighbours[i][t].next = &m.orders.Peek(l.prev).links[t], &m.orders.Peek(l.next).links[t]
		}
	}
	for i := range spots {
		level, session := &neighbours[i][inLevel], &neighbours[i][inSession]
		sum += uint32(level.prev.next + level.next.prev + session.prev.next + session.next.prev)
	}
	return sum
}
