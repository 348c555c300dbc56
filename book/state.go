package book

// refusals are why an order is refused in each state.
var refusals = [...]Reason{CancelOnly: MarketCancelOnly, Halted: MarketHalted, Closed: MarketClosed}

// shardState is the stricter of the operator's choice and the schedule's.
func (h *header) shardState() TradingState {
	if h.calendar.Closed {
		return Closed
	}
	return h.state
}

func (m *Market) setState(symbol []byte, c *Control) Reason {
	in, before := m.instruments.find(symbol), m.shardState()
	switch {
	case c.State > Halted:
		return UnsupportedInstruction
	case len(symbol) == 0:
		m.state = c.State
	case in == nil:
		return UnknownSymbol
	default:
		in.state, in.haltEnds = c.State, 0
	}
	m.settleStates(before, c)
	return 0
}

// settleStates announces each state that has changed, the shard's first.
func (m *Market) settleStates(shardBefore TradingState, cause *Control) {
	if m.shardState() != shardBefore {
		m.announce(nil, m.shardState(), cause)
	}
	for _, in := range m.instruments.where(func(in *instrument) bool { return in.effective != m.stateOf(in) }) {
		m.settleState(in, cause)
	}
}

func (m *Market) stateOf(in *instrument) TradingState { return max(in.state, m.shardState()) }

// settleState announces an instrument's new state. There is no auction, so the first trade after a pause sets the
// price that moves are measured from. Otherwise a market that had really moved could never reopen.
func (m *Market) settleState(in *instrument, cause *Control) {
	in.effective = m.stateOf(in)
	m.announce(m.texts.Bytes(in.symbol), in.effective, cause)
	if in.effective == Open {
		in.moves = moves{}
		m.releaseStops(in)
	}
}

func (m *Market) announce(symbol []byte, state TradingState, cause *Control) *Event {
	e := m.emit(StateChanged)
	e.Symbol, e.Control = symbol, &Control{State: state, Operator: cause.Operator, Comment: cause.Comment}
	return e
}

// halt is the automatic one.
func (m *Market) halt(in *instrument) {
	in.state, in.effective = Halted, Halted
	if in.HaltFor > 0 {
		in.haltEnds = m.time.add(in.HaltFor)
		m.alarms.halts.set(int64(in.haltEnds))
	}
	m.announce(m.texts.Bytes(in.symbol), Halted, &Control{}).Reason = PriceMoved
}

// endHalts reports whether there were any to end.
func (m *Market) endHalts() bool {
	ended := m.instruments.due(&m.alarms.halts, int64(m.time), func(in *instrument) int64 { return int64(in.haltEnds) })
	for _, in := range ended {
		in.state, in.haltEnds = Open, 0
	}
	return len(ended) > 0
}
