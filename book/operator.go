package book

import (
	"cmp"
	"slices"
)

// control returns a copy of the command's Control.
func (cmd *Command) control() Control {
	if cmd.Control == nil {
		return Control{}
	}
	return *cmd.Control
}

// operate carries out an operator's command, and answers it last of all.
func (m *Market) operate(cmd *Command) {
	var (
		c      = cmd.control()
		reason Reason
		count  int64
	)
	switch cmd.Kind {
	case List:
		if reason = m.list(cmd, c.Rules); c.Operator == "" {
			return
		}
	case Amend:
		reason = m.relist(cmd, c.Rules)
	case SetState:
		reason = m.setState(cmd.Symbol, &c)
	case Kill, Revive:
		count, reason = m.setKilled(&c, cmd.Kind == Kill)
	case Bust:
		reason = m.bust(&c)
	}
	m.publishLevels()
	e := m.emit(Controlled)
	e.Answers, e.Symbol, e.Count, e.Reason, e.Control = cmd.Kind, cmd.Symbol, count, reason, &c
	e.TickSize, e.LotSize = cmd.TickSize, cmd.LotSize
	if cmd.Kind == Bust {
		e.TradeID = c.TradeID
		if reason == 0 {
			e.Symbol, e.LastPx, e.LastQty = c.Legs[0].Symbol, c.Legs[0].LastPx, c.Legs[0].LastQty
		}
	}
	c.Legs = nil
}

// setKilled throws or resets the switch of a firm or a session. Each has its own, and either blocks the session.
func (m *Market) setKilled(c *Control, killed bool) (canceled int64, _ Reason) {
	switch {
	case c.Firm != "":
		m.killedFirms = withMember(m.killedFirms, c.Firm, killed)
		for _, s := range m.sessions.where(func(s *session) bool { return string(s.firm) == c.Firm }) {
			canceled += m.enforce(s)
		}
		return canceled, 0
	case c.Target != "":
		s := m.session([]byte(c.Target))
		s.killed = killed
		return m.enforce(s), 0
	}
	return 0, UnsupportedInstruction
}

// withMember returns a sorted set with or without a value. It leaves the old set alone, for an Image may share it.
func withMember[T cmp.Ordered](set []T, value T, member bool) []T {
	switch i, found := slices.BinarySearch(set, value); {
	case found == member:
		return set
	case member:
		return slices.Concat(set[:i], []T{value}, set[i:])
	default:
		return slices.Concat(set[:i], set[i+1:])
	}
}
