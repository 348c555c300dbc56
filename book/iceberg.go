package book

// MaxSlices is how many times its MaxFloor an order may be. Each slice can be a trade, so each also counts towards
// Bounds.OpenOrders: one command can then cause no more events than it could against plain orders.
const MaxSlices = 1000

// slices is 1 for an order that shows all of qty.
func (h *Handling) slices(qty Qty) int {
	if h.MaxFloor <= 0 {
		return 1
	}
	return int(min((qty-1)/h.MaxFloor, MaxSlices)) + 1
}

func (h *Handling) badMaxFloor(qty, lot Qty) bool {
	return h.MaxFloor < 0 || h.MaxFloor < qty && h.MaxFloor%lot != 0 || h.slices(qty) > MaxSlices
}

func (r *records) slices(o *order) int {
	if o.extra == 0 {
		return 1
	}
	return r.extras.At(o.extra).slices(o.qty)
}

// hidden is how much of a resting order does not show.
func (r *records) hidden(o *order) Qty {
	if o.extra == 0 {
		return 0
	}
	return r.extras.At(o.extra).hides(o.leavesQty())
}

func (x *extra) hides(leaves Qty) Qty {
	if x.MaxFloor <= 0 {
		return 0
	}
	return max(leaves-x.slice, 0)
}

// drawSlice takes a trade from the slice that a level's first order shows. The next slice goes to the back of the queue.
func (m *Market) drawSlice(l *level, qty, hidden Qty) {
	ref := l.queue.head
	o := m.orders.At(ref)
	x := m.extras.At(o.extra)
	if x.slice -= qty; x.slice > 0 {
		return
	}
	x.slice = x.MaxFloor
	l.hidden.sub(wide(hidden - m.hidden(o)))
	m.unlink(&l.queue, inLevel, o)
	m.push(&l.queue, inLevel, ref, o)
}
