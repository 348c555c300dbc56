package book

import (
	"bytes"
	"cmp"
	"slices"
)

// standing is what a session's Logons, its requests and the operators have decided about it.
type standing struct {
	Terms
	cancelOnDisconnect bool
	graceEnds          Time // zero unless cancel on disconnect is waiting for a Logon
	killed             bool // by name; its firm may be killed too

	// These ration the requests that read many orders and change none, and so could be repeated without end.
	statusPaid     Time // when its mass status reports so far are paid for
	shortSightEnds Time
}

// logon starts with an event for nobody, so that a session's firm never changes within a run of its events.
func (m *Market) logon(cmd *Command) {
	m.emit(Noted)
	s := m.session(cmd.Session)
	s.cancelOnDisconnect, s.graceEnds, s.Grace = cmd.CancelOnDisconnect, 0, 0
	if c := cmd.Control; c != nil {
		s.firm = []byte(c.Firm)
		s.Terms = Terms{max(c.Grace, 0), min(c.DefaultSelfTrade, CancelBoth), max(c.OpenOrders, 0)}
	}
	m.enforce(s)
}

// enforce works out what a session may do, and cancels its orders if it is killed. It returns how many.
func (m *Market) enforce(s *session) int64 {
	s.maxOpen = min(cmp.Or(int(s.OpenOrders), m.bounds.OpenOrders), m.bounds.OpenOrders)
	_, firmKilled := slices.BinarySearch(m.killedFirms, string(s.firm))
	if s.blocked = s.killed || firmKilled; !s.blocked {
		return 0
	}
	return m.cancelAll(s, Killed)
}

func (m *Market) disconnect(s *session) {
	switch {
	case !s.cancelOnDisconnect:
	case s.Grace > 0:
		s.cancelOnDisconnect, s.graceEnds = false, m.time.add(s.Grace)
		m.alarms.graces.set(int64(s.graceEnds))
	default:
		s.cancelOnDisconnect = false
		m.cancelAll(s, Disconnected)
	}
}

func (m *Market) endGraces() {
	for _, s := range m.sessions.due(&m.alarms.graces, int64(m.time), func(s *session) int64 { return int64(s.graceEnds) }) {
		s.graceEnds = 0
		m.cancelAll(s, Disconnected)
	}
}

// sameFirm holds for a session and itself, even if it has no firm.
func (s *session) sameFirm(other *session) bool {
	return s == other || len(s.firm) > 0 && bytes.Equal(s.firm, other.firm)
}
