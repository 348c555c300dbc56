// Package reference is a slow, plain order book that gives the same events as package book and shares none of
// its logic. Tests and drills run both on the same commands. It scans slices where book keeps indexes.
package reference

import (
	"bytes"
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
	calendar        book.Calendar
	state, told     book.TradingState

	killedFirms, killedSessions map[string]bool
	busted                      map[book.TradeID]bool

	events, orders, trades uint64

	cmd     book.Command // the one being applied, with text of its own
	out     []book.Event
	control book.Control
}

type instrument struct {
	symbol    []byte
	tick      book.Price
	lot       book.Qty
	resting   []*order // both sides, in time priority
	waiting   []*order // stops, likewise
	triggered []*order // stops that are to enter as soon as it is open

	book.Rules
	last    book.Price
	history []sale // since the automatic halt last started afresh

	state, told book.TradingState
	timedHalt   bool
	haltedAt    book.Time
	haltFor     time.Duration

	published map[place]book.Level // nil unless it is watched
	watchedAt int
}

// New returns an empty market with the standard bounds.
func New(shard int) *Market { return NewBounded(shard, book.StandardBounds()) }

// NewBounded returns an empty market with bounds of its own.
func NewBounded(shard int, bounds book.Bounds) *Market {
	return &Market{
		bounds: bounds, firstID: uint64(shard) * book.IDsPerShard, today: time.Unix(0, 0),
		instruments: map[string]*instrument{}, sessions: map[string]*session{},
		killedFirms: map[string]bool{}, killedSessions: map[string]bool{}, busted: map[book.TradeID]bool{},
	}
}

// Apply runs one command and appends its events to out. Their byte slices stay valid for good.
func (m *Market) Apply(cmd *book.Command, out []book.Event) []book.Event {
	m.cmd, m.control, m.out = *cmd, book.Control{}, nil
	if cmd.Control != nil {
		m.control = *cmd.Control
	}
	c := &m.cmd
	for _, text := range []*[]byte{&c.Session, &c.Symbol, &c.ClOrdID, &c.OrigClOrdID, &c.StatusReqID, &c.Memo} {
		*text = bytes.Clone(*text)
	}
	switch c.Kind {
	case book.NewOrder, book.Cancel, book.Replace, book.Status, book.MassCancel, book.MassStatus:
		m.request()
	case book.List, book.Amend, book.SetState, book.Kill, book.Revive, book.Bust, book.Copy:
		m.operate()
	case book.Watch, book.RenewWatch:
		m.watch()
	case book.Tick:
		m.tick()
	case book.Probe:
		if len(c.Memo) <= book.MaxMemoLength {
			m.emit(book.Noted, book.Event{Memo: c.Memo})
		}
	case book.Logon:
		m.logon()
	case book.Disconnect, book.Fence:
		m.disconnect()
	}
	m.publishLevels()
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

var public = map[book.EventKind]bool{
	book.Listed: true, book.Noted: true, book.Controlled: true, book.StateChanged: true,
	book.Watched: true, book.Unwatched: true, book.LevelChanged: true, book.Printed: true,
}

func (m *Market) emit(kind book.EventKind, e book.Event) {
	m.events++
	e.Kind, e.Seq, e.Time, e.ExecID = kind, m.cmd.Seq, m.cmd.Time, book.ExecID(m.firstID+m.events)
	if s := m.sessions[string(e.Session)]; s != nil && !public[kind] {
		e.Firm = []byte(s.firm)
	}
	m.out = append(m.out, e)
}
