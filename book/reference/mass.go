package reference

import (
	"bytes"
	"cmp"
	"slices"

	"fixvenue/book"
)

func (m *Market) mass(s *session) {
	c := &m.cmd
	answer := book.Event{
		Session: c.Session, Request: c.Request, ClOrdID: c.ClOrdID, StatusReqID: c.StatusReqID, Symbol: c.Symbol, Side: c.Side, Memo: c.Memo,
		Reason: cmp.Or(
			c.Fault,
			when(len(c.Symbol) > 0 && m.instruments[string(c.Symbol)] == nil, book.UnknownSymbol),
			when(c.Side != 0 && directions[c.Side] == 0, book.UnsupportedSide),
		),
	}
	orders := slices.DeleteFunc(slices.Clone(s.open), func(o *order) bool {
		return answer.Reason != 0 || len(c.Symbol) > 0 && !bytes.Equal(c.Symbol, o.Symbol) || c.Side != 0 && directions[c.Side] != directions[o.Side]
	})
	if c.Kind == book.MassStatus {
		if s.statusPaid-c.Time > book.Time(book.StatusCredit) {
			orders, answer.Reason = nil, book.Throttled
		}
		for range orders {
			s.statusPaid = max(s.statusPaid, c.Time) + book.Time(book.StatusCost)
		}
		m.massStatus(orders, answer)
		return
	}
	switch used := s.used[string(c.ClOrdID)]; {
	case !named(c.ClOrdID):
		answer.Reason = cmp.Or(c.Fault, book.BadClOrdID)
	case used == nil:
		for _, o := range orders {
			m.cancelUnasked(o, book.CanceledInMass)
		}
		s.used[string(c.ClOrdID)], answer.Count = &use{kind: c.Kind, refusal: answer.Reason}, int64(len(orders))
		m.retire(s, c.ClOrdID)
	case c.PossResend && used.kind == c.Kind && used.refusal != 0:
		answer.Reason = used.refusal
	default:
		answer.Reason = book.DuplicateClOrdID
	}
	m.emit(book.MassCanceled, answer)
}

func (m *Market) massStatus(orders []*order, none book.Event) {
	for i, o := range orders {
		e := o.Event
		e.Mass, e.StatusReqID = true, m.cmd.StatusReqID
		if i == len(orders)-1 {
			e.Request, e.Count = m.cmd.Request, int64(len(orders))
		}
		m.emit(book.StatusReported, e)
	}
	if len(orders) == 0 {
		m.emit(book.MassReported, none)
	}
}
