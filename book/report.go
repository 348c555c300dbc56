package book

// report emits an order as it stands, to its owner.
func (m *Market) report(kind EventKind, o *order) *Event {
	e := m.emit(kind)
	m.describe(e, o)
	return e
}

func (m *Market) describe(e *Event, o *order) {
	s := m.owner(o)
	e.Session, e.Firm = s.compID, s.firm
	e.Symbol = m.texts.Bytes(o.symbol)
	e.ClOrdID = m.clOrdID(m.names.Peek(o.name))
	e.Memo = m.texts.Bytes(o.memo)
	e.OrderID, e.Status = m.orderID(o), o.status
	e.Side, e.OrdType, e.TimeInForce = o.side, o.ordType, o.timeInForce
	e.Price, e.Qty, e.CumQty, e.LeavesQty = o.price, o.qty, o.cumQty, o.leavesQty()
	if o.extra != 0 {
		e.Handling, e.Waiting = m.handling(o), m.waiting(o)
	}
	if o.cumQty > 0 {
		e.AvgPx = o.notional.per(o.cumQty)
	}
}

// answer emits the one event that answers a request. With no order to report, it echoes the request.
func (m *Market) answer(kind EventKind, cmd *Command, o *order) *Event {
	var e *Event
	if o != nil {
		e = m.report(kind, o)
	} else {
		e = m.emit(kind)
		e.Session, e.Firm, e.Status = cmd.Session, m.session(cmd.Session).firm, StatusRejected
		e.Symbol, e.ClOrdID, e.Memo = cmd.Symbol, cmd.ClOrdID, cmd.memo()
		e.Side, e.OrdType, e.TimeInForce = cmd.Side, cmd.OrdType, cmd.TimeInForce
		e.Price, e.Qty, e.Handling = cmd.price(), cmd.Qty, cmd.Handling
	}
	e.Request = cmd.Request
	return e
}

// refuse answers a NewOrder, a Cancel or a Replace under the request's own ClOrdIDs, so that the member can close it.
func (m *Market) refuse(cmd *Command, o *order, reason Reason) {
	e := m.answer(Rejected, cmd, o)
	if cmd.Kind != NewOrder {
		e.Kind, e.OrigClOrdID = CancelRejected, cmd.OrigClOrdID
		if cmd.Kind == Replace {
			e.Kind = ReplaceRejected
		}
		if len(cmd.OrigClOrdID) == 0 && o != nil {
			e.OrigClOrdID = e.ClOrdID
		}
	}
	e.ClOrdID, e.Reason = cmd.ClOrdID, reason
}

func (m *Market) reportStatus(cmd *Command, o *order) {
	e := m.answer(StatusReported, cmd, o)
	e.StatusReqID = cmd.StatusReqID
	if o != nil {
		e.Reason = m.names.Peek(o.name).refusal
	} else {
		e.Reason, e.OrderID = UnknownOrder, cmd.OrderID
	}
}

func (m *Market) orderID(o *order) OrderID {
	if o.number == 0 {
		return 0
	}
	return OrderID(m.firstID + uint64(o.number))
}

func (m *Market) numberOf(id OrderID) orderNumber { return orderNumber(uint64(id) - m.firstID) }
