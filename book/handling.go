package book

// Handling is the terms that few orders have. The zero value is a plain order, and on a Replace changes nothing.
type Handling struct {
	StopPx       Price // of a stop or stop-limit order
	MinQty       Qty   // cancel the order unless this much trades when it arrives
	MaxFloor     Qty   // show no more than this at a time
	ExpireTime   Time  // of a GTD order
	ExpireByDate bool  // ExpireTime is the midnight UTC after a date, and the order ends with the trading day of that date
	PostOnly     bool  // refuse the order, or a Replace of it, if it would trade at once
	SelfTrade    SelfTrade
}

// plain reports whether a request can skip every rule of Handling.
func (cmd *Command) plain() bool {
	// Comparing the struct would cost every order a call.
	return int64(cmd.StopPx)|int64(cmd.MinQty|cmd.MaxFloor)|int64(cmd.ExpireTime)|int64(cmd.SelfTrade) == 0 && !cmd.PostOnly && !cmd.ExpireByDate &&
		cmd.TimeInForce != GTD && !cmd.OrdType.stops()
}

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
	_, now := m.expiry(terms.ExpireByDate)
	switch {
	case terms.SelfTrade > CancelBoth:
		return UnsupportedInstruction
	case terms.conflicts():
		return ConflictingInstructions
	case terms.OrdType.stops() && (!inRange(terms.StopPx) || terms.StopPx%in.tick != 0):
		return BadStopPx
	case terms.MinQty < 0:
		return BadMinQty
	case terms.badMaxFloor(terms.Qty, in.lot):
		return BadMaxFloor
	case terms.TimeInForce == GTD && terms.ExpireTime <= now:
		return BadExpiry
	case terms.PostOnly && opposite.bestWithin(opposite.rank(terms.Price)) != nil:
		return WouldTake
	}
	return 0
}

func (cmd *Command) conflicts() bool {
	switch {
	case cmd.PostOnly && (cmd.MinQty != 0 || cmd.OrdType != LimitOrder || !cmd.TimeInForce.lasts()):
		return true
	case cmd.OrdType == StopLimitOrder && (cmd.MinQty != 0 || cmd.TimeInForce == FOK):
		// Each could read every level and trade nothing, and one trade can trigger them all.
		return true
	}
	return cmd.StopPx != 0 && !cmd.OrdType.stops() || cmd.ExpireTime != 0 && cmd.TimeInForce != GTD
}
