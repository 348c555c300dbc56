package book

import (
	"fixvenue/book/internal/store"
	"fixvenue/spec/decimal"
)

// instrument is a symbol's trading rules and the two sides of its book.
type instrument struct {
	listing
	bids, asks ladder
}

// listing never changes, so an Image may read it while the market trades.
type listing struct {
	symbol store.Text
	tick   Price
	lot    Qty
}

func (m *Market) list(cmd *Command) {
	e := m.emit(Listed)
	e.Symbol = cmd.Symbol
	if !validSymbol(cmd.Symbol) {
		e.Reason = UnknownSymbol
		return
	}
	in := m.instruments.find(cmd.Symbol)
	if in == nil {
		in = m.addInstrument(cmd.Symbol, max(cmd.TickSize, 1), max(cmd.LotSize, 1))
	}
	e.TickSize, e.LotSize = in.tick, in.lot
}

func (m *Market) addInstrument(symbol []byte, tick Price, lot Qty) *instrument {
	in := &instrument{listing: listing{symbol: m.texts.Add(symbol), tick: tick, lot: lot}}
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
	case cmd.Qty <= 0 || cmd.Qty > decimal.Max:
		return BadQty
	case cmd.Qty%l.lot != 0:
		return OffLot
	case ordType.AtMarket():
		return 0
	case cmd.Price <= 0 || cmd.Price > decimal.Max:
		return BadPrice
	case cmd.Price%l.tick != 0:
		return OffTick
	}
	return 0
}

func validSymbol(symbol []byte) bool { return len(symbol) > 0 && len(symbol) <= MaxSymbolLength }
