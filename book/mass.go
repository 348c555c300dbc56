package book

import (
	"cmp"
	"time"
)

// Each report of a mass status costs its session StatusCost. One that owes more than StatusCredit is refused.
const (
	StatusCost   = 100 * time.Microsecond
	StatusCredit = 10 * time.Second
)

// massCancel remembers its ClOrdID, so that a copy cannot cancel orders that came after the original.
func (m *Market) massCancel(cmd *Command) {
	s, key := m.session(cmd.Session), m.key(cmd.ClOrdID)
	switch used := m.findName(s, key); {
	case used != nil && cmd.PossResend && used.refused == MassCancel:
		m.answerMass(MassCanceled, s, cmd).Reason = cmp.Or(used.refusal, DuplicateClOrdID)
	case used != nil:
		m.answerMass(MassCanceled, s, cmd).Reason = DuplicateClOrdID
	case !validClOrdID(cmd.ClOrdID):
		m.answerMass(MassCanceled, s, cmd).Reason = cmp.Or(cmd.Fault, BadClOrdID)
	default:
		ref, n := m.addName(s, key, 0)
		orders, reason := m.scope(s, cmd)
		n.refused, n.refusal = MassCancel, reason
		for _, held := range orders {
			m.cancel(m.orders.At(held.ref), CanceledInMass)
		}
		m.retire(s, ref, m.stamp()) // last, or the orders' own ClOrdIDs could push it out
		e := m.answerMass(MassCanceled, s, cmd)
		e.Count, e.Reason = int64(len(orders)), reason
	}
}

func (m *Market) massStatus(cmd *Command) {
	s := m.session(cmd.Session)
	if s.statusPaid > m.time.add(StatusCredit) {
		m.answerMass(MassReported, s, cmd).Reason = Throttled
		return
	}
	orders, reason := m.scope(s, cmd)
	if len(orders) == 0 {
		m.answerMass(MassReported, s, cmd).Reason = reason
		return
	}
	s.statusPaid = max(s.statusPaid, m.time).add(time.Duration(len(orders)) * StatusCost)
	var e *Event
	for _, held := range orders {
		e = m.report(StatusReported, m.orders.At(held.ref))
		e.Mass, e.StatusReqID = true, cmd.StatusReqID
	}
	e.Request, e.Count = cmd.Request, int64(len(orders))
}

func (m *Market) answerMass(kind EventKind, s *session, cmd *Command) *Event {
	e := m.emit(kind)
	e.Session, e.Firm, e.Request = s.compID, s.firm, cmd.Request
	e.ClOrdID, e.StatusReqID, e.Symbol, e.Side, e.Memo = cmd.ClOrdID, cmd.StatusReqID, cmd.Symbol, cmd.Side, cmd.memo()
	return e
}

// scope returns the orders that a mass request is about, oldest first, or why it is refused.
func (m *Market) scope(s *session, cmd *Command) ([]holding, Reason) {
	in := m.instruments.find(cmd.Symbol)
	switch fault := cmd.fault(); {
	case fault != 0:
		return nil, fault
	case in == nil && len(cmd.Symbol) > 0:
		return nil, UnknownSymbol
	case cmd.Side != 0 && !cmd.Side.trades():
		return nil, UnsupportedSide
	}
	return m.holdings(s, in, cmd.Side), 0
}
