package book

import (
	"bytes"

	"fixvenue/book/internal/store"
)

// session is what the market holds for one member. Nothing in it is shared, so no member can see or evict another's.
type session struct {
	compID   []byte
	firm     []byte // replaced and never changed, for events and Images share it
	position uint32 // in the registry
	standing

	// Derived by enforce.
	maxOpen int
	blocked bool

	open      orderList
	openCount int // an iceberg counts once for each slice
	holdings  holdingIndex

	byClOrdID store.Index // live and retired names
	retired   store.Queue
}

// session returns a member's session, which starts with its first command.
func (m *Market) session(compID []byte) *session {
	s := m.sessions.find(compID)
	if s == nil {
		s = &session{compID: bytes.Clone(compID), position: uint32(len(m.sessions.all)), maxOpen: m.bounds.OpenOrders}
		m.sessions.add(compID, s)
	}
	return s
}

func (m *Market) owner(o *order) *session { return m.sessions.all[o.session] }

// admit counts an order among its session's open ones.
func (m *Market) admit(s *session, ref store.Ref, o *order) {
	m.push(&s.open, inSession, ref, o)
	s.openCount++
	if o.extra != 0 {
		m.countExtra(s, ref, o)
	}
}

// close ends an order that is not resting, and starts its ClOrdID on the way to being forgotten.
func (m *Market) close(o *order, status OrdStatus) {
	s := m.owner(o)
	o.status = status
	m.unlink(&s.open, inSession, o)
	s.openCount--
	if o.extra != 0 {
		m.discountExtra(s, o)
	}
	m.retire(s, o.name, m.stamp())
}

// withdraw ends a resting or waiting order.
func (m *Market) withdraw(o *order, status OrdStatus) {
	m.lift(o)
	m.close(o, status)
}

// cancel ends a resting or waiting order that no Cancel has named.
func (m *Market) cancel(o *order, reason Reason) {
	m.withdraw(o, StatusCanceled)
	m.report(Canceled, o).Reason = reason
}

func (m *Market) cancelAll(s *session, reason Reason) (count int64) {
	for _, o := range m.from(s.open.head, inSession) {
		m.cancel(o, reason)
		count++
	}
	return count
}
