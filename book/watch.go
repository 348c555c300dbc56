package book

import (
	"bytes"
	"cmp"
	"slices"
)

// levelChange is a level of a watched instrument that the command in progress has touched. It has no pointer to the
// level, which may be dropped before the command ends.
type levelChange struct {
	ladder        *ladder
	rank          rank
	turn          int
	before, after Level
}

// keptChanges is the most of them for which room is kept between commands.
const keptChanges = 4096

func (l *listing) watched() bool { return l.watchEnds != 0 }

// watch answers a Watch or a RenewWatch. One that has nothing to watch gets Unwatched.
func (m *Market) watch(cmd *Command) {
	in := m.instruments.find(cmd.Symbol)
	switch {
	case in == nil:
		e := m.emit(Unwatched)
		e.Symbol, e.Reason = cmd.Symbol, UnknownSymbol
		return
	case cmd.Kind == Watch:
		bids, asks := m.Depth(cmd.Symbol, 0)
		m.emitPublic(Watched, in).Count = int64(len(bids) + len(asks))
		for _, l := range bids {
			m.emitLevel(&in.bids, l)
		}
		for _, l := range asks {
			m.emitLevel(&in.asks, l)
		}
	case !in.watched():
		m.emitPublic(Unwatched, in)
		return
	}
	in.watchEnds = m.ticks + WatchTicks
	m.alarms.watches.set(int64(in.watchEnds))
}

func (m *Market) endWatches() {
	m.publishLevels()
	for _, in := range m.instruments.due(&m.alarms.watches, int64(m.ticks), func(in *instrument) int64 { return int64(in.watchEnds) }) {
		in.watchEnds = 0
		m.emitPublic(Unwatched, in)
	}
}

// note records what a level of a watched instrument shows, before it changes.
func (m *Market) note(l *level) {
	if n := len(m.changes); n == 0 || m.changes[n-1].ladder != l.ladder || m.changes[n-1].rank != l.rank {
		m.changes = append(m.changes, levelChange{ladder: l.ladder, rank: l.rank, turn: n, before: l.shown()})
	}
}

// publishLevels emits the levels that show something new. Reductions go first, so that no reader sees a crossed
// book. Within that they go by symbol, bids before asks, and best first.
func (m *Market) publishLevels() {
	slices.SortFunc(m.changes, func(a, b levelChange) int {
		if a.ladder == b.ladder {
			return cmp.Or(cmp.Compare(a.rank, b.rank), a.turn-b.turn)
		}
		bySymbol := bytes.Compare(m.texts.Bytes(a.ladder.instrument.symbol), m.texts.Bytes(b.ladder.instrument.symbol))
		return cmp.Or(bySymbol, int(a.ladder.direction-b.ladder.direction))
	})
	changes := slices.CompactFunc(m.changes, func(a, b levelChange) bool { return a.ladder == b.ladder && a.rank == b.rank })
	for i := range changes {
		c := &changes[i]
		c.after = Level{Price: c.before.Price}
		if l := c.ladder.byRank[c.rank]; l != nil {
			c.after = l.shown()
		}
		if c.after.Qty < c.before.Qty {
			m.emitLevel(c.ladder, c.after)
		}
	}
	for i := range changes {
		if c := &changes[i]; c.after.Qty >= c.before.Qty && c.after != c.before {
			m.emitLevel(c.ladder, c.after)
		}
	}
	if m.changes = m.changes[:0]; cap(m.changes) > keptChanges {
		m.changes = nil
	}
}

func (m *Market) emitLevel(d *ladder, l Level) {
	e := m.emitPublic(LevelChanged, d.instrument)
	e.Side, e.Price, e.Qty, e.Count = d.side(), l.Price, l.Qty, l.Orders
}

func (m *Market) emitPublic(kind EventKind, in *instrument) *Event {
	e := m.emit(kind)
	e.Symbol = m.texts.Bytes(in.symbol)
	return e
}
