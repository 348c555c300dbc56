package reference

import (
	"cmp"

	"fixvenue/book"
)

var refusals = map[book.CommandKind]book.EventKind{
	book.NewOrder: book.Rejected,
	book.Cancel:   book.CancelRejected,
	book.Replace:  book.ReplaceRejected,
}

func (m *Market) request() {
	c, s := &m.cmd, m.session()
	if len(c.Memo) > book.MaxMemoLength {
		c.Memo = nil
		if named(c.ClOrdID) || c.Kind == book.MassStatus {
			c.Fault = cmp.Or(c.Fault, book.MemoTooLong)
		}
	}
	used := s.used[string(c.ClOrdID)]
	switch {
	case c.Kind == book.MassCancel || c.Kind == book.MassStatus:
		m.mass(s)
	case c.Kind == book.Status:
		m.status(cmp.Or(s.byClOrdID(c.ClOrdID), s.byOrderID(c.OrderID)))
	case !named(c.ClOrdID):
		m.refuse(nil, cmp.Or(c.Fault, book.BadClOrdID))
	case used == nil && c.Kind == book.NewOrder:
		m.newOrder(s)
	case used == nil:
		m.amend(s)
	case c.PossResend && used.order != nil:
		m.status(used.order)
	case c.PossResend && used.kind == c.Kind && used.refusal == book.UnknownOrder:
		m.refuse(nil, used.refusal)
	case c.PossResend && used.kind == c.Kind:
		m.refuse(m.target(s), used.refusal)
	case c.Kind == book.NewOrder:
		m.refuse(used.order, book.DuplicateClOrdID)
	default:
		m.refuse(m.target(s), book.DuplicateClOrdID)
	}
}

func (m *Market) newOrder(s *session) {
	o := &order{Event: m.echo(), entered: m.date(), refusal: m.checkOrder(s)}
	s.used[string(o.ClOrdID)] = &use{order: o}
	if o.refusal != 0 {
		m.refuse(o, o.refusal)
		o.Symbol = o.Symbol[:min(len(o.Symbol), book.MaxSymbolLength)]
		m.retire(s, o.ClOrdID)
		return
	}
	m.orders++
	o.OrderID, o.Status, o.LeavesQty = book.OrderID(m.firstID+m.orders), book.StatusNew, o.Qty
	o.Waiting, s.open = isStop(o.OrdType), append(s.open, o)
	m.emit(book.Accepted, m.answer(o))
	m.enter(o)
}

func (m *Market) amend(s *session) {
	c, o := &m.cmd, m.target(s)
	if reason := m.checkAmendment(o); reason != 0 {
		s.used[string(c.ClOrdID)] = &use{kind: c.Kind, refusal: reason}
		m.retire(s, c.ClOrdID)
		m.refuse(o, reason)
		return
	}
	previous := o.ClOrdID
	o.ClOrdID, s.used[string(c.ClOrdID)] = c.ClOrdID, &use{order: o}
	m.retire(s, previous)
	confirm := func(kind book.EventKind) {
		e := m.answer(o)
		e.OrigClOrdID = previous
		m.emit(kind, e)
	}
	if c.Kind == book.Cancel {
		m.close(o, book.StatusCanceled)
		confirm(book.Canceled)
		return
	}
	next := m.restated(o)
	losesPriority := next.Price != o.Price || next.Qty >= o.Qty || next.MaxFloor != o.MaxFloor || next.StopPx != o.StopPx
	o.Event = next.Event
	if len(c.Memo) > 0 {
		o.Memo = c.Memo
	}
	confirm(book.Replaced)
	if losesPriority {
		m.enter(o)
	}
}

func (m *Market) target(s *session) *order {
	if len(m.cmd.OrigClOrdID) > 0 {
		return s.byClOrdID(m.cmd.OrigClOrdID)
	}
	return s.byOrderID(m.cmd.OrderID)
}

func (m *Market) status(o *order) {
	e := m.answer(o)
	e.StatusReqID = m.cmd.StatusReqID
	if o == nil {
		e.Reason, e.OrderID = book.UnknownOrder, m.cmd.OrderID
	} else {
		e.Reason = o.refusal
	}
	m.emit(book.StatusReported, e)
}

func (m *Market) refuse(o *order, reason book.Reason) {
	e := m.answer(o)
	e.ClOrdID, e.Reason = m.cmd.ClOrdID, reason
	if m.cmd.Kind != book.NewOrder {
		e.OrigClOrdID = m.cmd.OrigClOrdID
		if len(e.OrigClOrdID) == 0 && o != nil {
			e.OrigClOrdID = o.ClOrdID
		}
	}
	m.emit(refusals[m.cmd.Kind], e)
}

func (m *Market) answer(o *order) book.Event {
	e := m.echo()
	if o != nil {
		e = o.Event
	}
	e.Request = m.cmd.Request
	return e
}

// echo describes the request as an order that was refused.
func (m *Market) echo() book.Event {
	c := &m.cmd
	e := book.Event{
		Session: c.Session, Symbol: c.Symbol, ClOrdID: c.ClOrdID, Memo: c.Memo, Status: book.StatusRejected,
		Side: c.Side, OrdType: c.OrdType, TimeInForce: c.TimeInForce, Qty: c.Qty, Handling: c.Handling,
	}
	if hasPrice(c.OrdType) {
		e.Price = c.Price
	}
	return e
}
