package reference

import (
	"cmp"

	"fixvenue/book"
)

type session struct {
	compID, firm string
	book.Terms
	cancelOnDisconnect bool
	away               bool // and its grace is running
	leftAt             book.Time
	statusPaid         book.Time
	fellShort          *book.Time // when an order last did so after a long look

	open    []*order        // oldest first
	used    map[string]*use // by ClOrdID
	retired []string        // the ClOrdIDs that are no longer live, oldest first
}

// use is what a ClOrdID was used for: an order, a MassCancel, or a Cancel or a Replace that was refused.
type use struct {
	order   *order
	kind    book.CommandKind
	refusal book.Reason
	retired int // the number of the Tick before, or of the one to come if the day has changed since
}

func (m *Market) session() *session {
	compID := string(m.cmd.Session)
	if m.sessions[compID] == nil {
		m.sessions[compID] = &session{compID: compID, used: map[string]*use{}}
	}
	return m.sessions[compID]
}

func (m *Market) logon() {
	m.emit(book.Noted, book.Event{})
	s := m.session()
	s.cancelOnDisconnect, s.away, s.Grace = m.cmd.CancelOnDisconnect, false, 0
	if m.cmd.Control != nil {
		s.firm, s.Terms = m.control.Firm, m.control.Terms
	}
	m.cancelKilled()
}

func (m *Market) disconnect() {
	s := m.session()
	if s.cancelOnDisconnect && s.Grace > 0 {
		s.away, s.leftAt = true, m.cmd.Time
	} else if s.cancelOnDisconnect {
		m.cancelAll(s, book.Disconnected)
	}
	s.cancelOnDisconnect = false
}

func (m *Market) cancelAll(s *session, reason book.Reason) {
	for len(s.open) > 0 {
		m.cancelUnasked(s.open[0], reason)
	}
}

// overfull reports whether that much more weight would pass either bound on a session's open orders.
func (m *Market) overfull(s *session, more int) bool {
	total := weight(s.open...) + more
	return more > 0 && (total > m.bounds.OpenOrders || s.OpenOrders > 0 && int64(total) > s.OpenOrders)
}

// prevention returns what keeps two orders from trading with each other, if anything does.
func (m *Market) prevention(taker, maker *order) book.SelfTrade {
	a, b := m.sessions[string(taker.Session)], m.sessions[string(maker.Session)]
	if a != b && (a.firm == "" || a.firm != b.firm) {
		return 0
	}
	return cmp.Or(taker.SelfTrade, a.DefaultSelfTrade)
}

func (m *Market) retire(s *session, clOrdID []byte) {
	s.used[string(clOrdID)].retired = m.ticks
	if m.date().After(m.today) {
		s.used[string(clOrdID)].retired++
	}
	s.retired = append(s.retired, string(clOrdID))
	if len(s.retired) > m.bounds.ClOrdIDs {
		s.forgetOldest()
	}
}

func (s *session) forgetOldest() {
	delete(s.used, s.retired[0])
	s.retired = s.retired[1:]
}

func (s *session) byClOrdID(clOrdID []byte) *order {
	if u := s.used[string(clOrdID)]; u != nil {
		return u.order
	}
	return nil
}

func (s *session) byOrderID(id book.OrderID) *order {
	if id == 0 {
		return nil
	}
	for _, u := range s.used {
		if u.order != nil && u.order.OrderID == id {
			return u.order
		}
	}
	return nil
}
