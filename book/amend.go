package book

import (
	"bytes"
	"cmp"

	"fixvenue/book/internal/store"
)

// amend carries out or refuses a Cancel or a Replace under a new ClOrdID. Either way the ClOrdID is remembered.
func (m *Market) amend(cmd *Command, ids *identifiers) {
	s := ids.session
	ref, stale := m.target(cmd, ids)
	o := m.orderAt(ref)
	nameRef, n := m.addName(s, nameKey{cmd.ClOrdID, ids.clOrdID}, 0)
	if reason := m.checkAmendment(cmd, o, stale); reason != 0 {
		n.refused, n.refusal = cmd.Kind, reason
		m.refuse(cmd, o, reason)
		m.retire(s, nameRef, m.stamp())
		return
	}
	if cmd.Kind == Replace && len(cmd.Memo) > 0 {
		old := o.memo
		o.memo = m.texts.Add(cmd.Memo)
		m.texts.Free(old)
	}
	previous := o.name
	origClOrdID := m.clOrdID(m.names.Peek(previous))
	n.order, o.name = ref, nameRef
	m.retire(s, previous, m.stamp())
	if cmd.Kind == Replace {
		m.replace(cmd, ref, o, origClOrdID)
		return
	}
	m.withdraw(o, StatusCanceled)
	m.answer(Canceled, cmd, o).OrigClOrdID = origClOrdID
}

func (m *Market) replace(cmd *Command, ref store.Ref, o *order, origClOrdID []byte) {
	in := m.instrumentOf(o)
	price := o.ordType.price(cmd.Price)
	keepsPriority := price == o.price && cmd.Qty < o.qty && !m.requeues(cmd, o)
	if !keepsPriority {
		m.lift(o)
	} else if !m.waiting(o) {
		m.shrink(o, o.qty-cmd.Qty)
	}
	if o.extra != 0 {
		m.discountExtra(m.owner(o), o)
	}
	if o.extra != 0 || !cmd.plain() {
		m.setHandling(o, m.restated(cmd, o).Handling)
	}
	o.price, o.qty = price, cmd.Qty
	o.side, o.timeInForce = cmp.Or(cmd.Side, o.side), cmp.Or(cmd.TimeInForce, o.timeInForce)
	if o.extra != 0 {
		m.countExtra(m.owner(o), ref, o)
	}
	m.answer(Replaced, cmd, o).OrigClOrdID = origClOrdID
	if !keepsPriority {
		m.enter(in, ref, o)
	}
}

func (m *Market) checkAmendment(cmd *Command, o *order, stale bool) Reason {
	switch fault := cmd.fault(); {
	case fault != 0:
		return fault
	case o == nil:
		return UnknownOrder
	case !o.open():
		return TooLate
	case m.contradicts(cmd, o):
		return OrderMismatch
	case stale:
		return StaleClOrdID
	case cmd.Kind == Cancel:
		return 0
	}
	return m.checkReplace(m.instrumentOf(o), cmd, o)
}

// checkReplace lets a member lower its quantity whatever the instrument's Rules have become, and under CancelOnly.
func (m *Market) checkReplace(in *instrument, cmd *Command, o *order) Reason {
	switch {
	case in.effective != Open && (in.effective != CancelOnly || !m.onlyLowers(cmd, o)):
		return refusals[in.effective]
	case cmd.TimeInForce != 0 && !cmd.TimeInForce.lasts() && (!m.waiting(o) || !cmd.TimeInForce.trades()):
		return UnsupportedTimeInForce
	}
	reason := in.checkAmounts(cmd, o.ordType)
	switch {
	case reason != 0:
		return reason
	case cmd.Qty <= o.cumQty:
		return QtyNotAboveFilled
	case o.extra != 0 || !cmd.plain():
		reason = m.checkRehandling(in, cmd, o)
	}
	if reason == 0 && in.limitsOrders() && !m.onlyLowers(cmd, o) {
		terms := m.restated(cmd, o)
		return in.checkLimits(&terms, m.waiting(o))
	}
	return reason
}

// contradicts reports whether a request describes some other order. A field that it leaves out says nothing.
func (m *Market) contradicts(cmd *Command, o *order) bool {
	return len(cmd.Symbol) > 0 && !bytes.Equal(cmd.Symbol, m.texts.Bytes(o.symbol)) ||
		cmd.Side != o.side && cmd.Side != 0 && (!cmd.Side.sells() || !o.side.sells()) ||
		cmd.OrderID != 0 && cmd.OrderID != m.orderID(o) ||
		cmd.Kind == Replace && cmd.OrdType != 0 && cmd.OrdType != o.ordType
}

func (m *Market) instrumentOf(open *order) *instrument {
	if open.level == 0 {
		return m.instruments.find(m.texts.Bytes(open.symbol))
	}
	return m.levels.At(open.level).ladder.instrument
}
