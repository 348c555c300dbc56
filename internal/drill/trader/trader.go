// Package trader is a member's order system and FIX engine, for tests and drills. It keeps its sequence numbers and
// its messages across connections, reconnects by itself, trades a seeded mix of requests, and records what it sent
// and saw. It judges nothing: that is for package checker.
package trader

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"sync"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/spec/fix"
)

// Trader is one session. Its methods are safe for concurrent use.
type Trader struct {
	cfg    Config
	cancel context.CancelFunc
	done   chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	history History // also the store that resends are served from
	link    *link   // nil between connections
	nextIn  uint64
	nextOut uint64
	clock   clock
	body    []byte

	strategy strategy
	trading  bool
	leaving  bool
	due      time.Duration    // of the next request, at a fixed rate
	pending  map[Subject][]ID // the unanswered requests, oldest first
	answered int
	reread   bool // the whole history is wanted again
	levels   map[place]book.Level
}

// Config is who a trader is and how it trades.
type Config struct {
	CompID      string
	VenueCompID string
	Dialect     fix.Dialect
	Role        config.Role // a drop copy only listens, and market data subscribes to Instruments; neither is told to Trade
	Gateways    []string    // tried in turn
	Password    string
	TLS         *tls.Config
	HeartBtInt  time.Duration // whole seconds; a gateway that is silent for two is given up
	Redial      time.Duration // the pause between connections; 20 ms if zero
	// Run is for a session that is not new to the venue. It starts every ClOrdID, so it must be unique. The first
	// logon then resets the sequence numbers, and reports about other orders are passed over.
	Run string

	Seed        uint64
	Instruments []config.Instrument
	// Varied adds icebergs, stops, post-only, MinQty, GTD, self-trade prevention and mass cancels. It is not for a
	// session that others use, since a mass cancel would take their orders too.
	Varied   bool
	Window   int // the most requests in flight
	Rate     int // requests a second; zero keeps the window full
	Expected int // requests to make room for, so that no growth of the history shows as latency
}

// Start returns a trader that is connecting. It sends no request until Trade.
func Start(ctx context.Context, cfg Config) *Trader {
	ctx, cancel := context.WithCancel(ctx)
	t := &Trader{
		cfg: cfg, cancel: cancel, done: make(chan struct{}), history: newHistory(cfg),
		nextIn: 1, nextOut: 1, strategy: newStrategy(cfg), pending: map[Subject][]ID{}, levels: map[place]book.Level{},
	}
	t.changed.L = &t.mu
	go func() {
		defer close(t.done)
		t.reconnect(ctx)
	}()
	return t
}

// Trade starts the flow of requests, or starts it again.
func (t *Trader) Trade() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trading, t.due = true, t.now()
	if t.link != nil {
		t.link.work.Send()
	}
}

// AwaitAnswers waits until n more requests have been answered.
func (t *Trader) AwaitAnswers(ctx context.Context, n int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	n += t.answered
	return t.await(ctx, "more answers", func() bool { return t.answered >= n })
}

// AwaitDisconnect waits until the trader is not logged on.
func (t *Trader) AwaitDisconnect(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.await(ctx, "a disconnect", func() bool { return !t.loggedOn() })
}

// Hop logs out, and waits until the trader has logged on again, trying the next gateway first.
func (t *Trader) Hop(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hop(ctx)
}

func (t *Trader) hop(ctx context.Context) error {
	if err := t.await(ctx, "a logon", t.loggedOn); err != nil {
		return err
	}
	t.logOut()
	return t.await(ctx, "its next logon", t.loggedOn)
}

func (t *Trader) goHome(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.await(ctx, "a logon", t.loggedOn)
	for err == nil && t.link.Gateway != t.cfg.Gateways[0] {
		err = t.hop(ctx)
	}
	return err
}

// Drain stops the flow of requests, and waits until all are answered.
func (t *Trader) Drain(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trading = false
	return t.await(ctx, "its last answers", func() bool { return len(t.pending) == 0 })
}

// Collect waits for every report that the venue owes by now. A shard reports in order, so they all come before the
// answer to a new query.
func (t *Trader) Collect(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.await(ctx, "a logon", t.loggedOn); err != nil {
		return err
	}
	for _, instrument := range t.cfg.Instruments {
		t.submit(probe(t.history.nextID(), instrument.Symbol), t.now())
	}
	return t.await(ctx, "the reports that it is owed", func() bool { return len(t.pending) == 0 })
}

// Withdraw cancels the trader's open orders, a window at a time. It follows Drain.
func (t *Trader) Withdraw(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for open := t.history.OpenOrders(); len(open) > 0; open = t.history.OpenOrders() {
		for some := range slices.Chunk(open, t.cfg.Window) {
			if err := t.await(ctx, "a logon", t.loggedOn); err != nil {
				return err
			}
			for _, r := range some {
				r.Kind, r.PossResend, r.OrigClOrdID, r.ClOrdID = book.Cancel, false, r.ClOrdID, t.history.nextID()
				t.submit(r, t.now())
			}
			if err := t.await(ctx, "its orders to be canceled", func() bool { return len(t.pending) == 0 }); err != nil {
				return err
			}
		}
	}
	return nil
}

// Reread asks for every message since the first, and waits until they have come.
func (t *Trader) Reread(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reread = true
	t.askAgain()
	return t.await(ctx, "the resend of its whole history", func() bool { return !t.reread })
}

// Stop logs out, for as long as ctx allows, and returns the history.
func (t *Trader) Stop(ctx context.Context) *History {
	t.mu.Lock()
	t.trading, t.leaving = false, true
	if t.loggedOn() {
		t.logOut()
		_ = t.await(ctx, "a Logout", func() bool { return t.link == nil }) // the history shows whether it came
	}
	t.mu.Unlock()
	t.cancel()
	<-t.done
	return &t.history
}

func (t *Trader) await(ctx context.Context, what string, ready func() bool) error {
	if err := wake.Until(ctx, &t.changed, ready); err != nil {
		return fmt.Errorf("%s is waiting for %s, with %d requests unanswered, expecting message %d, and %s: %w",
			t.cfg.CompID, what, t.inFlight(), t.nextIn, t.history.lastConnection(), err)
	}
	return nil
}

func (t *Trader) now() time.Duration { return time.Since(t.history.Start) }

func (t *Trader) loggedOn() bool { return t.link != nil && t.link.loggedOn && !t.link.loggedOut }

func (t *Trader) inFlight() int { return len(t.history.Requests) - t.answered }
