package book

// Handling is the terms that few orders have. The zero value is a plain order, and on a Replace changes nothing.
type Handling struct {
	MinQty   Qty  // cancel the order unless this much trades when it arrives
	MaxFloor Qty  // show no more than this at a time
	PostOnly bool // refuse the order, or a Replace of it, if it would trade at once
}

// plain reports whether a request can skip every rule of Handling.
func (cmd *Command) plain() bool { return cmd.Handling == Handling{} }

// checkNewHandling adds the rules for a NewOrder. A Replace may take the quantity below MinQty.
func (m *Market) checkNewHandling(in *instrument, cmd *Command) Reason {
	if cmd.MinQty > cmd.Qty {
		return BadMinQty
	}
	return m.checkHandling(in, cmd)
}

// checkHandling returns what is wrong with the Handling of an order whose other terms are sound.
func (m *Market) checkHandling(in *instrument, terms *Command) Reason {
	_, opposite := in.sides(terms.Side)
	switch {
	case terms.conflicts():
		return ConflictingInstructions
	case terms.MinQty < 0:
		return BadMinQty
	case terms.badMaxFloor(terms.Qty, in.lot):
		return BadMaxFloor
	case terms.PostOnly && opposite.bestWithin(opposite.rank(terms.Price)) != nil:
		return WouldTake
	}
	return 0
}

func (cmd *Command) conflicts() bool {
	return cmd.PostOnly && (cmd.MinQty != 0 || !mayRest(cmd.OrdType, cmd.TimeInForce))
}
