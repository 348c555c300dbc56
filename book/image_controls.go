package book

import (
	"errors"
	"fmt"
	"time"

	"fixvenue/book/internal/blocks"
	"fixvenue/spec/decimal"
)

func (im *Image) writeListing(w *blocks.Writer, l *listing) {
	w.Byte(instrumentRecord)
	w.Bytes(im.texts.Bytes(l.symbol))
	writeUints(w, uint64(l.tick), uint64(l.lot), uint64(l.Collar), uint64(l.ReferencePx), uint64(l.MaxQty), uint64(l.MaxValue),
		uint64(l.HaltMove), uint64(l.HaltWindow), uint64(l.HaltFor),
		uint64(l.last), uint64(l.moves.current), uint64(l.haltEnds), uint64(l.watchEnds))
	w.Byte(byte(l.state))
	w.EndRecord()
	for _, past := range [...]minima{l.moves.lows, l.moves.highs} {
		for _, p := range past {
			w.Byte(moveRecord)
			writeUints(w, uint64(p.value), uint64(p.until))
			w.EndRecord()
		}
	}
}

func (rs *restorer) readListing() error {
	in := rs.in
	symbol := in.Bytes()
	l := listing{
		tick: Price(in.Uint()), lot: Qty(in.Uint()),
		Rules: Rules{
			Collar: BasisPoints(in.Uint()), ReferencePx: Price(in.Uint()), MaxQty: Qty(in.Uint()), MaxValue: Price(in.Uint()),
			HaltMove: BasisPoints(in.Uint()), HaltWindow: time.Duration(in.Uint()), HaltFor: time.Duration(in.Uint()),
		},
		last: Price(in.Uint()), moves: moves{current: Price(in.Uint())}, haltEnds: Time(in.Uint()), watchEnds: tickNum(in.Uint()),
		state: TradingState(in.Byte()),
	}
	sound := l.tick > 0 && l.lot > 0 && l.Rules == l.sound() && l.state <= Halted &&
		min(l.last, l.moves.current) >= 0 && max(l.last, l.moves.current) <= decimal.Max
	if !sound || !validSymbol(symbol) || rs.instruments.find(symbol) != nil {
		return fmt.Errorf("instrument %.32q is impossible or repeated", symbol)
	}
	rs.listed = rs.addInstrument(symbol, l)
	rs.listed.effective = rs.stateOf(rs.listed)
	return nil
}

func (rs *restorer) readMove() error {
	switch p := (pastValue{Price(rs.in.Uint()), Time(rs.in.Uint())}); {
	case rs.listed != nil && inRange(p.value):
		rs.listed.moves.lows.add(p.value, p.until)
	case rs.listed != nil && inRange(-p.value):
		rs.listed.moves.highs.add(p.value, p.until)
	default:
		return errors.New("a past price is impossible or of no instrument")
	}
	return nil
}

func (im *Image) writeRulings(w *blocks.Writer) {
	for _, firm := range im.killedFirms {
		w.Byte(killedRecord)
		w.Bytes([]byte(firm))
		w.EndRecord()
	}
	for _, id := range im.busted {
		w.Byte(bustedRecord)
		w.Uint(uint64(id))
		w.EndRecord()
	}
}

func writeStanding(w *blocks.Writer, s *session) {
	w.Byte(sessionRecord)
	w.Bytes(s.compID)
	w.Bytes(s.firm)
	writeUints(w, uint64(s.Grace), uint64(s.OpenOrders))
	w.Byte(byte(s.DefaultSelfTrade))
	w.Bool(s.cancelOnDisconnect)
	w.Uint(uint64(s.graceEnds))
	w.Bool(s.killed)
	writeUints(w, uint64(s.statusPaid), uint64(s.shortSightEnds))
	w.EndRecord()
}

func (rs *restorer) readStanding() error {
	in := rs.in
	s := rs.session(in.Bytes())
	if s.openCount > 0 {
		return fmt.Errorf("session %.64q is repeated", s.compID)
	}
	rs.current, s.firm = s, append([]byte(nil), in.Bytes()...)
	s.standing = standing{
		Terms:              Terms{Grace: time.Duration(in.Uint()), OpenOrders: int64(in.Uint()), DefaultSelfTrade: SelfTrade(in.Byte())},
		cancelOnDisconnect: in.Bool(), graceEnds: Time(in.Uint()), killed: in.Bool(),
		statusPaid: Time(in.Uint()), shortSightEnds: Time(in.Uint()),
	}
	rs.enforce(s)
	return nil
}
