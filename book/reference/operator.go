package reference

import (
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func (m *Market) operate() {
	c, echo := &m.cmd, m.control
	echo.Legs = nil
	answer := book.Event{Answers: c.Kind, Symbol: c.Symbol, TickSize: c.TickSize, LotSize: c.LotSize, Control: &echo}
	switch c.Kind {
	case book.List, book.Amend:
		answer.Reason = m.list()
	case book.SetState:
		answer.Reason = m.setState()
	case book.Kill, book.Revive:
		answer.Reason = m.kill()
		answer.Count = int64(len(m.out))
	case book.Bust:
		m.bust(&answer)
	}
	if c.Kind != book.List || echo.Operator != "" {
		m.publishLevels()
		m.emit(book.Controlled, answer)
	}
}

func (m *Market) list() book.Reason {
	c, in := &m.cmd, m.instruments[string(m.cmd.Symbol)]
	var reason book.Reason
	switch {
	case c.Kind == book.Amend && in == nil:
		return book.UnknownSymbol
	case len(c.Symbol) == 0 || len(c.Symbol) > book.MaxSymbolLength:
		m.emit(book.Listed, book.Event{Symbol: c.Symbol, Reason: book.UnknownSymbol})
		return book.UnknownSymbol
	case in == nil:
		in = &instrument{symbol: c.Symbol, tick: 1, lot: 1}
		m.instruments[string(c.Symbol)] = in
		fallthrough
	case c.Kind == book.Amend:
		in.amend(c, m.control.Rules)
	default:
		reason = book.AlreadyListed
	}
	m.emit(book.Listed, book.Event{Symbol: c.Symbol, TickSize: in.tick, LotSize: in.lot, Control: &book.Control{Rules: in.Rules}})
	m.announce(book.Control{})
	return reason
}

func (in *instrument) amend(c *book.Command, r book.Rules) {
	if c.TickSize > 0 {
		in.tick = c.TickSize
	}
	if c.LotSize > 0 {
		in.lot = c.LotSize
	}
	old := in.Rules
	in.Collar, in.MaxQty, in.MaxValue = max(0, r.Collar), max(0, r.MaxQty), max(0, r.MaxValue)
	in.HaltMove, in.HaltWindow, in.HaltFor = max(0, r.HaltMove), max(0, r.HaltWindow), max(0, r.HaltFor)
	in.ReferencePx = max(0, min(r.ReferencePx, decimal.Max))
	if in.ReferencePx != old.ReferencePx && in.ReferencePx > 0 {
		in.last = 0
	} else if in.HaltMove == old.HaltMove && in.HaltWindow == old.HaltWindow {
		return
	}
	in.history = nil
	if in.lastPrice() > 0 {
		in.history = []sale{{price: in.lastPrice()}}
	}
}

func (m *Market) setState() book.Reason {
	state, in := m.control.State, m.instruments[string(m.cmd.Symbol)]
	switch {
	case state != book.Open && state != book.CancelOnly && state != book.Halted:
		return book.UnsupportedInstruction
	case in != nil:
		in.state, in.timedHalt = state, false
	case len(m.cmd.Symbol) > 0:
		return book.UnknownSymbol
	default:
		m.state = state
	}
	m.announce(book.Control{Operator: m.control.Operator, Comment: m.control.Comment})
	return 0
}

// announce tells of each state that is not the one last told.
func (m *Market) announce(cause book.Control) {
	tell := func(symbol []byte, told *book.TradingState, state book.TradingState) bool {
		if m.calendar.Closed {
			state = book.Closed
		}
		if *told == state {
			return false
		}
		c := cause
		*told, c.State = state, state
		m.emit(book.StateChanged, book.Event{Symbol: symbol, Control: &c})
		return true
	}
	tell(nil, &m.told, m.state)
	for _, in := range byName(m.instruments) {
		if tell(in.symbol, &in.told, max(in.state, m.state)) && in.told == book.Open {
			in.history = nil
			m.runStops(in)
		}
	}
}

func (m *Market) kill() book.Reason {
	switch c := &m.control; {
	case c.Firm != "":
		m.killedFirms[c.Firm] = m.cmd.Kind == book.Kill
	case c.Target != "":
		m.killedSessions[c.Target] = m.cmd.Kind == book.Kill
	default:
		return book.UnsupportedInstruction
	}
	m.cancelKilled()
	return 0
}

func (m *Market) cancelKilled() {
	for _, s := range byName(m.sessions) {
		if m.killed(s) {
			m.cancelAll(s, book.Killed)
		}
	}
}

func (m *Market) killed(s *session) bool { return m.killedSessions[s.compID] || m.killedFirms[s.firm] }

func byName[T any](all map[string]T) []T {
	var sorted []T
	for _, name := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[name])
	}
	return sorted
}
