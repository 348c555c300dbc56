package session

import (
	"cmp"
	"context"
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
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
