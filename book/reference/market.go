// Package reference is a slow, plain order book that gives the same events as package book and shares none of
// its logic. Tests and drills run both on the same commands. It scans slices where book keeps indexes.
package reference

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"fixvenue/book"
)

// Market is the state of one shard.
type Market struct {
	bounds          book.Bounds
	firstID         uint64
	today           time.Time
	ticks, dayBegan int
	instruments     map[string]*instrument
	sessions        map[string]*session

	events, orders, trades uint64

	cmd       book.Command // the one being applied, with text of its own
	out       []book.Event
	triggered []*order
}

type instrument struct {
	tick    book.Price
	lot     book.Qty
	resting []*order // both sides, in time priority
	waiting []*order // stops, likewise
}

// New returns an empty market with the standard bounds.
func New(shard int) *Market { return NewBounded(shard, book.StandardBounds()) }

// NewBounded returns an empty market with bounds of its own.
func NewBounded(shard int, bounds book.Bounds) *Market {
	return &Market{
		bounds: bounds, firstID: uint64(shard) * book.IDsPerShard, today: midnight(0),
		instruments: map[string]*instrument{}, sessions: map[string]*session{},
	}
}

// Apply runs one command and appends its events to out. Their byte slices stay valid for good.
func (m *Market) Apply(cmd *book.Command, out []book.Event) []book.Event {
	m.cmd, m.out = *cmd, nil
	c := &m.cmd
	for _, text := range []*[]byte{&c.Session, &c.Symbol, &c.ClOrdID, &c.OrigClOrdID, &c.StatusReqID, &c.Memo} {
		*text = bytes.Clone(*text)
	}
	switch c.Kind {
	case book.NewOrder, book.Cancel, book.Replace, book.Status:
		m.request()
	case book.List:
		m.list()
	case book.Tick:
		m.tick()
		m.expire()
	case book.Logon:
		m.session().cancelOnDisconnect = c.CancelOnDisconnect
	case book.Disconnect, book.Fence:
		m.disconnect()
	}
	if len(m.out) == 0 {
		m.emit(book.Noted, book.Event{})
	}
	return append(out, m.out...)
}

// Size is the number of orders held, open or remembered.
func (m *Market) Size() int {
	held := map[*order]bool{}
	for _, s := range m.sessions {
		for _, u := range s.used {
			held[u.order] = true
		}
	}
	delete(held, nil)
	return len(held)
}

func (m *Market) emit(kind book.EventKind, e book.Event) {
	m.events++
	e.Kind, e.Seq, e.Time, e.ExecID = kind, m.cmd.Seq, m.cmd.Time, book.ExecID(m.firstID+m.events)
	m.out = append(m.out, e)
}

func (m *Market) list() {
	symbol := m.cmd.Symbol
	if len(symbol) == 0 || len(symbol) > book.MaxSymbolLength {
		m.emit(book.Listed, book.Event{Symbol: symbol, Reason: book.UnknownSymbol})
		return
	}
	if m.instruments[string(symbol)] == nil {
		m.instruments[string(symbol)] = &instrument{tick: max(m.cmd.TickSize, 1), lot: max(m.cmd.LotSize, 1)}
	}
	in := m.instruments[string(symbol)]
	m.emit(book.Listed, book.Event{Symbol: symbol, TickSize: in.tick, LotSize: in.lot})
}

func (m *Market) tick() {
	today := midnight(m.cmd.Time)
	m.ticks++
	rolled := today.After(m.today)
	if rolled {
		m.today, m.dayBegan = today, m.ticks
	}
	for _, compID := range slices.Sorted(maps.Keys(m.sessions)) {
		s := m.sessions[compID]
		for len(s.retired) > 0 && s.used[s.retired[0]].retired < min(m.dayBegan, m.ticks-m.bounds.GraceTicks) {
			s.forgetOldest()
		}
		for _, o := range slices.Clone(s.open) {
			if rolled && o.TimeInForce != book.GTC && o.TimeInForce != book.GTD && o.entered.Before(today) {
				m.close(o, book.StatusExpired)
				m.emit(book.Expired, o.Event)
			}
		}
	}
}

func (m *Market) disconnect() {
	s := m.session()
	for s.cancelOnDisconnect && len(s.open) > 0 {
		m.cancelUnasked(s.open[0], book.Disconnected)
	}
	s.cancelOnDisconnect = false
}

func midnight(t book.Time) time.Time { return time.Unix(0, int64(t)).Truncate(24 * time.Hour) }
