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
	return terms
}

// checkRehandling returns what is wrong with the Handling that a Replace would leave an order with.
func (m *Market) checkRehandling(in *instrument, cmd *Command, o *order) Reason {
	terms := m.restated(cmd, o)
	if changes(cmd.MinQty, terms.MinQty) {
		return BadMinQty
	}
	return m.checkHandling(in, &terms)
}

// changes reports whether a Replace gives a field a new value.
func changes[T Price | Qty](given, old T) bool { return given != 0 && given != old }
