// Package marketdata answers members' questions about the market: prices, instruments and trading states. A gateway
// mirrors the levels of the instruments that its members watch, and encodes each update once for all who share it.
// Its promise: a subscriber's book equals the engine's as of some recent event, and one that reads slowly costs a
// bounded amount of memory and delays nobody else.
package marketdata

import (
	"context"
	"sync"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// Desk serves one gateway's subscribers.
type Desk struct {
	source Source
	work   wake.Signal

	inboxMu sync.Mutex // the shards' readers take only this lock, so that no subscriber can hold them up
	inbox   []news

	mu          sync.Mutex
	mirrors     map[string]*mirror
	subscribers map[*Subscriber]struct{} // those that follow a trading state
}

// Source is the market as a gateway knows it. A session.Keeper is one.
type Source interface {
	Observe(observer func(*book.Event))
	Watch(kind book.CommandKind, symbol string)
	Instrument(symbol string) (session.Instrument, bool)
	Market() session.Market
	State() book.TradingState
}

// news is what a desk needs of a public event.
type news struct {
	kind   book.EventKind
	symbol string
	level  fix.Level // of a Watched, only the number of levels, as Orders
	trade  fix.Trade
}

const (
	// renewEvery leaves a Watch time to spare for a failover.
	renewEvery = book.WatchTicks * time.Second / 4
	// deliveryPause is the rest after a round of updates, for each subscriber woken. What happens meanwhile goes out
	// together, so more subscribers mean larger updates and not less time for orders.
	deliveryPause = 400 * time.Microsecond
	maxPause      = 100 * time.Millisecond
)

// New returns a desk that does nothing until Run.
func New(source Source) *Desk {
	return &Desk{source: source, work: wake.New(), mirrors: map[string]*mirror{}, subscribers: map[*Subscriber]struct{}{}}
}

// Run keeps the mirrors up to date until ctx ends.
func (d *Desk) Run(ctx context.Context) {
	d.source.Observe(d.observe)
	defer d.source.Observe(nil)
	d.mu.Lock()
	for symbol := range d.mirrors { // their answers may have come before the observer
		d.source.Watch(book.Watch, symbol)
	}
	d.mu.Unlock()
	renewals := time.Tick(renewEvery)
	for batch := []news(nil); ; {
		select {
		case <-ctx.Done():
			return
		case <-renewals:
			d.renew()
		case <-d.work:
			d.inboxMu.Lock()
			batch, d.inbox = d.inbox, reuse(batch)
			d.inboxMu.Unlock()
			start := time.Now()
			woken := d.publish(batch)
			time.Sleep(min(maxPause, time.Duration(woken)*deliveryPause+4*time.Since(start)))
		}
	}
}

func (d *Desk) observe(ev *book.Event) {
	n := news{kind: ev.Kind}
	switch {
	case ev.Kind == book.Printed || ev.Answers == book.Bust && ev.Reason == 0:
		n.trade = fix.Trade{ID: ev.TradeID, Time: ev.Time, Price: ev.LastPx, Qty: ev.LastQty, Taker: ev.Side}
	case ev.Kind == book.LevelChanged || ev.Kind == book.Watched:
		n.level = fix.Level{Side: ev.Side, Price: ev.Price, Qty: ev.Qty, Orders: ev.Count}
	case ev.Kind != book.Unwatched && ev.Kind != book.StateChanged:
		return
	}
	d.inboxMu.Lock()
	defer d.inboxMu.Unlock()
	if last := len(d.inbox) - 1; last >= 0 && d.inbox[last].symbol == string(ev.Symbol) {
		n.symbol = d.inbox[last].symbol
	} else {
		n.symbol = string(ev.Symbol)
		d.work.Send()
	}
	d.inbox = append(d.inbox, n)
}

// publish applies a batch of news, and returns how many subscribers it woke.
func (d *Desk) publish(batch []news) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	var (
		changed []*mirror
		states  bool
	)
	for i := range batch {
		n := &batch[i]
		switch m := d.mirrors[n.symbol]; {
		case n.kind == book.StateChanged:
			states = true
		case m == nil || n.kind == book.Unwatched && m.missing == unasked: // its Watch is on the way
		case n.kind == book.Unwatched:
			d.lapse(m)
		default:
			if m.apply(n); !m.changed {
				m.changed, changed = true, append(changed, m)
			}
		}
	}
	woken := map[*Subscriber]struct{}{}
	for _, m := range changed {
		m.publish(woken)
	}
	if states {
		for s := range d.subscribers {
			s.statesChanged, woken[s] = true, struct{}{}
		}
	}
	for s := range woken {
		s.work.Send()
	}
	return len(woken)
}

// mirror returns an instrument's, after asking its book for the levels if it is new. The caller holds mu.
func (d *Desk) mirror(symbol string) *mirror {
	m := d.mirrors[symbol]
	if m == nil {
		m = newMirror(symbol)
		d.mirrors[symbol] = m
		d.source.Watch(book.Watch, symbol)
	}
	if m.ageing { // it could lapse before the next renewal, and the trades until the next Watch would be lost
		m.ageing = false
		d.source.Watch(book.RenewWatch, symbol)
	}
	return m
}

// lapse drops a mirror that nobody uses, and otherwise fills it afresh.
func (d *Desk) lapse(m *mirror) {
	if m.missing = unasked; len(m.channels) == 0 {
		delete(d.mirrors, m.symbol)
		return
	}
	d.source.Watch(book.Watch, m.symbol)
}

func (d *Desk) renew() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for symbol, m := range d.mirrors {
		if m.ageing = len(m.channels) == 0; !m.ageing {
			d.source.Watch(book.RenewWatch, symbol)
		}
	}
}
