package session

import (
	"cmp"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/record"
)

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

// subscribe makes a session a drop copy of one firm, or of none.
func (b *board) subscribe(compID, firm string) {
	for other, sessions := range b.Copies {
		if b.Copies[other] = without(sessions, compID); len(b.Copies[other]) == 0 {
			delete(b.Copies, other)
		}
	}
	if firm != "" {
		b.Copies[firm] = append(b.Copies[firm], compID)
	}
}

// without returns a copy of names that lacks one.
func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name })
}
