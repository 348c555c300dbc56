package book

import "cmp"

// restated returns the terms that a Replace would leave an order with: what it leaves out stays as it is.
func (m *Market) restated(cmd *Command, o *order) Command {
	old := m.handling(o)
	terms := Command{
		Side: o.side, OrdType: o.ordType, TimeInForce: cmp.Or(cmd.TimeInForce, o.timeInForce),
		Price: cmd.Price, Qty: cmd.Qty, Handling: old,
	}
	terms.PostOnly = cmd.PostOnly || old.PostOnly
	terms.SelfTrade = cmp.Or(cmd.SelfTrade, old.SelfTrade)
	terms.MaxFloor, terms.StopPx = cmp.Or(cmd.MaxFloor, old.MaxFloor), cmp.Or(cmd.StopPx, old.StopPx)
	if cmd.ExpireTime != 0 || terms.TimeInForce != GTD {
		terms.ExpireTime, terms.ExpireByDate = cmd.ExpireTime, cmd.ExpireByDate
	}
	return terms
}

// checkRehandling returns what is wrong with the Handling that a Replace would leave an order with.
func (m *Market) checkRehandling(in *instrument, cmd *Command, o *order) Reason {
	terms := m.restated(cmd, o)
	if changes(cmd.MinQty, terms.MinQty) {
		return BadMinQty
	}
	if o.ordType.stops() && !m.waiting(o) && changes(cmd.StopPx, m.handling(o).StopPx) {
		return BadStopPx
	}
	reason := m.checkHandling(in, &terms)
	if s, more := m.owner(o), terms.slices(terms.Qty)-m.slices(o); reason == 0 && more > 0 && s.openCount+more > s.maxOpen {
		return TooManyOpenOrders
	}
	return reason
}

// onlyLowers reports whether a Replace lowers an order's quantity, and leaves the rest of how it trades alone.
func (m *Market) onlyLowers(cmd *Command, o *order) bool {
	terms := m.restated(cmd, o)
	return terms.Qty < o.qty && terms.price() == o.price && terms.TimeInForce == o.timeInForce && terms.Handling == m.handling(o)
}

// requeues reports whether a Replace changes an order's Handling in a way that costs it its place.
func (m *Market) requeues(cmd *Command, o *order) bool {
	old := m.handling(o)
	return changes(cmd.MaxFloor, old.MaxFloor) || changes(cmd.StopPx, old.StopPx)
}

// changes reports whether a Replace gives a field a new value.
func changes[T Price | Qty](given, old T) bool { return given != 0 && given != old }
