package reference

import (
	"fixvenue/book"
)

type session struct {
	cancelOnDisconnect bool
	open               []*order        // oldest first
	used               map[string]*use // by ClOrdID
	retired            []string        // the ClOrdIDs that are no longer live, oldest first
}

// use is what a ClOrdID was used for: an order, or else a Cancel or a Replace that was refused.
type use struct {
	order   *order
	kind    book.CommandKind
	refusal book.Reason
	retired int // the number of the Tick before, or of the one to come if the day has changed since
}

func (m *Market) session() *session {
	compID := string(m.cmd.Session)
	if m.sessions[compID] == nil {
		m.sessions[compID] = &session{used: map[string]*use{}}
	}
	return m.sessions[compID]
}

func (m *Market) retire(s *session, clOrdID []byte) {
	s.used[string(clOrdID)].retired = m.ticks
	if midnight(m.cmd.Time).After(m.today) {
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
