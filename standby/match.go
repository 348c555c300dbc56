package standby

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

const (
	// maxBacklog is how many bytes of unpublished events a replica holds before it stops applying commands.
	maxBacklog = 32 << 20
	// maxPiece is how many bytes of events are handed over at once, so that a large command spans records.
	maxPiece = 128 << 10
	// eventsPerCommand is how many events cost as much to replay as one more command.
	eventsPerCommand = 8
)

// match applies the shard's commands to the book.
func (e *Engine) match(ctx context.Context) error {
	if e.Pin != nil {
		runtime.LockOSThread() // never unlocked, so the pinned thread ends with this goroutine
		if err := e.Pin(); err != nil {
			return err
		}
	}
	var stopped error
	number := e.market.Events()
	take := func(events []book.Event) {
		for i := 0; i < len(events) && stopped == nil; i++ {
			number++
			stopped = e.encode(ctx, &events[i], number)
		}
	}
	gathered := make([]book.Command, 0, book.ReadAhead)
	apply := func() {
		if stopped == nil && len(gathered) > 0 {
			e.apply(gathered, take)
		}
		clear(gathered)
		gathered = gathered[:0]
	}
	gather := func(cmd *book.Command) {
		if gathered = append(gathered, *cmd); len(gathered) == book.ReadAhead || cmd.Kind == book.Probe {
			apply()
		}
	}
	return sequencer.Follow(ctx, e.Log, e.stream(sequencer.Commands), e.commands.Next, sequencer.Forever, func(rec sequencer.Record) error {
		e.turn <- struct{}{}
		defer func() { <-e.turn }()
		lastTick := e.commands.LastTick
		err := e.commands.Read(rec, gather)
		apply()
		if err := cmp.Or(err, stopped); err != nil {
			return err
		}
		if err := e.handOver(ctx, e.market.Events()); err != nil {
			return err
		}
		e.unsaved += sequencer.RecordWeight

		e.mu.Lock()
		defer e.mu.Unlock()
		e.applied, e.seq, e.orders = e.commands.Next, e.commands.Seq, e.market.Size()
		if e.commands.LastTick > lastTick {
			e.lastTick = time.Unix(0, int64(e.commands.LastTick))
			e.tickDelay = time.Since(e.lastTick)
		}
		e.changed.Broadcast()
		return e.considerSnapshot()
	})
}

// apply runs commands, of which only the last may be a Probe.
func (e *Engine) apply(cmds []book.Command, take func([]book.Event)) {
	before := e.market.Events()
	e.market.StreamAll(cmds, take)
	e.unsaved += len(cmds) + (int(e.market.Events()-before)-len(cmds))/eventsPerCommand
	switch cmd := &cmds[len(cmds)-1]; {
	case cmd.Kind != book.Probe:
	case len(cmd.Memo) > 0:
		e.noteNews(cmd.Memo)
	default:
		e.noteProbe(cmd)
	}
}

func (e *Engine) encode(ctx context.Context, ev *book.Event, number book.EventNum) error {
	if ev.Kind == book.Traded && ev.Maker || ev.Kind == book.Busted {
		e.tapes.note(ev)
	}
	if e.encoded = record.AppendEvent(e.encoded, ev); len(e.encoded) < maxPiece {
		return nil
	}
	return e.handOver(ctx, number)
}

// handOver moves the encoded events, which end at last, to the backlog, and waits while that is full. Waiting here
// and not between records keeps the bound however many events a record causes.
func (e *Engine) handOver(ctx context.Context, last book.EventNum) error {
	if len(e.encoded) == 0 {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.backlog.add(e.encoded, last)
	e.encoded = e.encoded[:0]
	if e.epoch != 0 {
		e.wanted.Send()
	}
	if e.backlog.bytes.Len() < maxBacklog {
		return nil
	}
	e.changed.Broadcast() // the checker may be waiting for these events, and only it makes room
	return wake.Until(ctx, &e.changed, func() bool { return e.backlog.bytes.Len() < maxBacklog })
}
