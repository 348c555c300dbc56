package session

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

// Market is what the shards' public events have said.
type Market struct {
	Instruments    []Instrument        // by symbol
	States         []book.TradingState // by shard
	KilledSessions []string
	KilledFirms    []string
}

// Instrument is a listing as it stands.
type Instrument struct {
	config.Instrument
	State  book.TradingState
	Reason book.Reason // for the state, if it is no operator's doing
	Since  book.Time   // zero if the state has never changed
}

// board is one shard's part of the Market. It is stored as JSON in checkpoints.
type board struct {
	Instruments    map[string]Instrument
	State          book.TradingState
	KilledSessions []string
	KilledFirms    []string
	Copies         map[string][]string // by firm: its drop-copy sessions. The slices never change
}

func (b *board) clone() board {
	return board{maps.Clone(b.Instruments), b.State, slices.Clone(b.KilledSessions), slices.Clone(b.KilledFirms), maps.Clone(b.Copies)}
}

// Market returns a copy of what this gateway has read so far.
func (k *Keeper) Market() Market {
	var m Market
	k.eachInstrument(func(in *Instrument) { m.Instruments = append(m.Instruments, *in) })
	for _, f := range k.feeds {
		f.mu.Lock()
		m.States = append(m.States, f.State)
		m.KilledSessions, m.KilledFirms = append(m.KilledSessions, f.KilledSessions...), append(m.KilledFirms, f.KilledFirms...)
		f.mu.Unlock()
	}
	slices.SortFunc(m.Instruments, func(a, b Instrument) int { return cmp.Compare(a.Symbol, b.Symbol) })
	m.KilledSessions = slices.Compact(slices.Sorted(slices.Values(m.KilledSessions)))
	m.KilledFirms = slices.Compact(slices.Sorted(slices.Values(m.KilledFirms)))
	return m
}

// Census is how many instruments are in each state.
type Census struct {
	Counts [book.Closed + 1]int
	Halted string // one of those that are
}

// Census is Market for a caller that asks often.
func (k *Keeper) Census() (c Census) {
	k.eachInstrument(func(in *Instrument) {
		if c.Counts[in.State]++; in.State == book.Halted {
			c.Halted = in.Symbol
		}
	})
	return c
}

func (k *Keeper) eachInstrument(visit func(*Instrument)) {
	var in Instrument
	for shard, f := range k.feeds {
		f.mu.Lock()
		for _, in = range f.Instruments {
			if k.ShardOf([]byte(in.Symbol)) == shard {
				visit(&in)
			}
		}
		f.mu.Unlock()
	}
}

// CatchUpMarket returns once this gateway has read all that the shards had published when it was called.
func (k *Keeper) CatchUpMarket(ctx context.Context) error {
	for _, f := range k.feeds {
		end, err := k.Log.End(ctx, f.stream)
		if err != nil {
			return err
		}
		f.mu.Lock()
		err = wake.Until(ctx, &f.advanced, func() bool { return f.Reader.Next >= end })
		f.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// Instrument returns a symbol's listing, if it has one.
func (k *Keeper) Instrument(symbol string) (Instrument, bool) {
	f := k.feeds[k.ShardOf([]byte(symbol))]
	f.mu.Lock()
	defer f.mu.Unlock()
	in, listed := f.Instruments[symbol]
	return in, listed
}

// State is the venue's: that of its least restricted shard.
func (k *Keeper) State() book.TradingState {
	state := book.Closed
	for _, f := range k.feeds {
		f.mu.Lock()
		state = min(state, f.State)
		f.mu.Unlock()
	}
	return state
}

// Observe has each public event from now on passed to observer, in its shard's order. The event is valid only during
// the call, which must not wait or call the keeper.
func (k *Keeper) Observe(observer func(*book.Event)) {
	for _, f := range k.feeds {
		f.mu.Lock()
		f.observer = observer
		f.mu.Unlock()
	}
}

// publish acts on events that belong to no session.
func (f *feed) publish(events record.Items) error {
	for ev := &f.event; len(events) > 0; {
		if err := events.NextEvent(ev); err != nil {
			return err
		}
		f.post(ev, f.stream.Shard)
		if ev.Kind == book.Controlled && ev.Control != nil {
			f.answer(ev)
		}
		if f.observer != nil {
			f.observer(ev)
		}
	}
	return nil
}

var noControl book.Control

func (b *board) post(ev *book.Event, shard int) {
	control := cmp.Or(ev.Control, &noControl)
	switch {
	case ev.Kind == book.StateChanged && len(ev.Symbol) == 0:
		b.State = control.State
	case ev.Kind == book.StateChanged:
		in := b.Instruments[string(ev.Symbol)]
		in.State, in.Reason, in.Since = control.State, ev.Reason, ev.Time
		b.Instruments[string(ev.Symbol)] = in
	case ev.Reason != 0:
	case ev.Kind == book.Listed:
		in := b.Instruments[string(ev.Symbol)]
		in.Instrument = config.Instrument{Symbol: string(ev.Symbol), Tick: ev.TickSize, Lot: ev.LotSize, Shard: shard, Rules: control.Rules}
		b.Instruments[in.Symbol] = in
	case ev.Answers == book.Copy:
		b.subscribe(control.Target, control.Firm)
	case ev.Answers == book.Kill || ev.Answers == book.Revive:
		killed, name := &b.KilledSessions, control.Target
		if control.Firm != "" {
			killed, name = &b.KilledFirms, control.Firm
		}
		if *killed = without(*killed, name); ev.Answers == book.Kill {
			*killed = append(*killed, name)
		}
	}
}

// without returns a copy of names that lacks one.
func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name })
}
