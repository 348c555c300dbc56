package book

import (
	"cmp"

	"fixvenue/book/internal/store"
	"fixvenue/spec/decimal"
)

// instrument is a symbol's trading rules and the two sides of its book.
type instrument struct {
	listing
	effective  TradingState // its own and the shard's together, as last announced
	bids, asks ladder
	heldStops  agenda
}

// listing is the part of an instrument that an Image copies.
type listing struct {
	symbol store.Text
	tick   Price
	lot    Qty
	Rules

	last      Price // of the last trade since ReferencePx was set
	moves     moves
	state     TradingState // its own
	haltEnds  Time         // zero unless an automatic halt is to end by itself
	watchEnds tickNum      // zero unless it is watched
}

func (m *Market) list(cmd *Command, rules Rules) Reason {
	if !validSymbol(cmd.Symbol) {
		e := m.emit(Listed)
		e.Symbol, e.Reason = cmd.Symbol, UnknownSymbol
		return UnknownSymbol
	}
	if in := m.instruments.find(cmd.Symbol); in != nil {
		m.emitListed(in)
		return AlreadyListed
	}
	in := m.addInstrument(cmd.Symbol, listing{tick: 1, lot: 1})
	m.setTerms(in, cmd, rules)
	if m.stateOf(in) != Open {
		m.settleState(in, &Control{})
	}
	return 0
}

func (m *Market) relist(cmd *Command, rules Rules) Reason {
	in := m.instruments.find(cmd.Symbol)
	if in == nil {
		return UnknownSymbol
	}
	m.setTerms(in, cmd, rules)
	return 0
}

// setTerms keeps a tick or a lot that the command leaves out. A new ReferencePx stands for the last price again,
// which is how an operator moves a collar that the market has left behind.
func (m *Market) setTerms(in *instrument, cmd *Command, rules Rules) {
	old := in.Rules
	in.tick, in.lot, in.Rules = cmp.Or(max(cmd.TickSize, 0), in.tick), cmp.Or(max(cmd.LotSize, 0), in.lot), rules.sound()
	rebased := changes(in.ReferencePx, old.ReferencePx)
	if rebased {
		in.last = 0
	}
	if rebased || in.HaltMove != old.HaltMove || in.HaltWindow != old.HaltWindow {
		in.moves = moves{current: in.reference()}
	}
	m.emitListed(in)
}

func (m *Market) emitListed(in *instrument) {
	e := m.emitPublic(Listed, in)
	e.TickSize, e.LotSize, e.Control = in.tick, in.lot, &Control{Rules: in.Rules}
}

func (m *Market) addInstrument(symbol []byte, l listing) *instrument {
	in := &instrument{listing: l}
	in.symbol = m.texts.Add(symbol)
	in.bids.init(in, -1)
	in.asks.init(in, +1)
	m.instruments.add(symbol, in)
	return in
}

// sides returns the ladder that an order rests on and the one that it trades with.
func (in *instrument) sides(side Side) (own, opposite *ladder) {
	if side == Buy {
		return &in.bids, &in.asks
	}
	return &in.asks, &in.bids
}

// checkAmounts returns what is wrong with a request's quantity or, for a limit order, its price.
func (l *listing) checkAmounts(cmd *Command, ordType OrdType) Reason {
	switch {
	case !inRange(cmd.Qty):
		return BadQty
	case cmd.Qty%l.lot != 0:
		return OffLot
	case ordType.AtMarket():
		return 0
	case !inRange(cmd.Price):
		return BadPrice
	case cmd.Price%l.tick != 0:
		return OffTick
	}
	return 0
}

func validSymbol(symbol []byte) bool { return len(symbol) > 0 && len(symbol) <= MaxSymbolLength }

func inRange[T Price | Qty](amount T) bool { return amount > 0 && amount <= decimal.Max }
