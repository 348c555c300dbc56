package book

import "fixvenue/book/internal/store"

// extra is the part of an order that a plain one does without, which keeps the order record small.
type extra struct {
	Handling
	slice Qty // of a resting iceberg: what may trade before it loses its place

	// Of a stop order.
	since     EventNum // its time priority while it waits
	triggered bool
	held      bool // a trade has reached it, and a halt has kept it from entering
}

func (r *records) handling(o *order) Handling {
	if o.extra == 0 {
		return Handling{}
	}
	return r.extras.At(o.extra).Handling
}

func (r *records) setHandling(o *order, h Handling) {
	if o.extra == 0 {
		var x *extra
		o.extra, x = r.extras.Alloc()
		*x = extra{}
	}
	r.extras.At(o.extra).Handling = h
}

// countExtra enters an open order's further slices and its expiry, and discountExtra takes them out again.
func (m *Market) countExtra(s *session, ref store.Ref, o *order) {
	s.openCount += m.slices(o) - 1
	if o.timeInForce == GTD {
		expiries, t := m.expiryTurn(o)
		expiries.add(t, ref)
	}
}

func (m *Market) discountExtra(s *session, o *order) {
	s.openCount -= m.slices(o) - 1
	if o.timeInForce == GTD {
		expiries, t := m.expiryTurn(o)
		expiries.remove(t)
	}
}
