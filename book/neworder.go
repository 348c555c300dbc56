package book

// newOrder accepts or refuses an order under a new ClOrdID. Either way the order is remembered.
func (m *Market) newOrder(s *session, cmd *Command, key nameKey) {
	ref, o := m.orders.Alloc()
	*o = order{}
	o.session, o.entered = s.position, m.tradingDay()
	o.side, o.ordType, o.timeInForce = cmd.Side, cmd.OrdType, cmd.TimeInForce
	o.price, o.qty, o.memo = cmd.price(), cmd.Qty, m.texts.Add(cmd.memo())
	var n *name
	o.name, n = m.addName(s, key, ref)
	if !cmd.plain() {
		m.setHandling(o, cmd.Handling)
	}

	in := m.instruments.find(cmd.Symbol)
	if reason := m.checkOrder(s, in, cmd); reason != 0 {
		o.status, n.refusal = StatusRejected, reason
		o.symbol = m.texts.Add(cmd.Symbol[:min(len(cmd.Symbol), MaxSymbolLength)])
		m.retire(s, o.name, m.stamp())
		m.refuse(cmd, nil, reason)
		return
	}
	m.lastOrder++
	o.number, o.symbol, o.status = m.lastOrder, in.symbol, StatusNew
	m.byNumber.Add(uint64(o.number), ref)
	m.admit(s, ref, o)
	m.answer(Accepted, cmd, o)
	m.enter(in, ref, o)
}

func (m *Market) checkOrder(s *session, in *instrument, cmd *Command) Reason {
	if reason := cmd.fault(); reason != 0 {
		return reason
	}
	switch {
	case in == nil:
		return UnknownSymbol
	case s.blocked:
		return Killed
	case in.effective != Open:
		return refusals[in.effective]
	case !cmd.Side.trades():
		return UnsupportedSide
	case cmd.OrdType != LimitOrder && cmd.OrdType != MarketOrder && !cmd.OrdType.stops():
		return UnsupportedOrdType
	case !cmd.TimeInForce.trades():
		return UnsupportedTimeInForce
	}
	reason := in.checkAmounts(cmd, cmd.OrdType)
	if reason == 0 && !cmd.plain() {
		reason = m.checkNewHandling(in, cmd)
	}
	if reason == 0 && in.limitsOrders() {
		reason = in.checkLimits(cmd, cmd.OrdType.stops())
	}
	stays := mayRest(cmd.OrdType, cmd.TimeInForce) || cmd.OrdType.stops()
	if reason == 0 && stays && s.openCount+cmd.slices(cmd.Qty) > s.maxOpen {
		return TooManyOpenOrders
	}
	return reason
}
