package book

// Handling is the terms that few orders have. The zero value is a plain order, and on a Replace changes nothing.
type Handling struct {
	PostOnly bool // refuse the order, or a Replace of it, if it would trade at once
}

// plain reports whether a request can skip every rule of Handling.
func (cmd *Command) plain() bool { return cmd.Handling == Handling{} }

// checkHandling returns what is wrong with the Handling of an order whose other terms are sound.
func (m *Market) checkHandling(in *instrument, terms *Command) Reason {
	_, opposite := in.sides(terms.Side)
	switch {
	case terms.conflicts():
		return ConflictingInstructions
	case terms.PostOnly && opposite.bestWithin(opposite.rank(terms.Price)) != nil:
		return WouldTake
	}
	return 0
}

func (cmd *Command) conflicts() bool {
	return cmd.PostOnly && !mayRest(cmd.OrdType, cmd.TimeInForce)
}
