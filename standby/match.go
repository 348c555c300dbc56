package standby

import (
	"context"
	"runtime"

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
	// keptEvents is the largest scratch slice kept after a command that caused many events.
	keptEvents = 4096
)

// match applies the shard's commands to the book.
func (e *Engine) match(ctx context.Context) error {
	if e.Pin != nil {
		runtime.LockOSThread() // never unlocked, so the pinned thread ends with this goroutine
		if err := e.Pin(); err != nil {
			return err
		}
	}
	return sequencer.Follow(ctx, e.Log, e.stream(sequencer.Commands), e.commands.Next, sequencer.Forever, func(rec sequencer.Record) error {
		if err := e.commands.Read(rec, e.apply); err != nil {
			return err
		}
		e.handOver(e.market.Events())
		e.unsaved += sequencer.RecordWeight

		e.mu.Lock()
		defer e.mu.Unlock()
		e.applied, e.seq = e.commands.Next, e.commands.Seq
		e.changed.Broadcast()
		if err := e.considerSnapshot(); err != nil {
			return err
		}
		return wake.Until(ctx, &e.changed, func() bool { return e.backlog.bytes.Len() < maxBacklog })
	})
}

func (e *Engine) apply(cmd *book.Command) {
	number := e.market.Events()
	e.events = e.market.Apply(cmd, e.events[:0])
	for i := range e.events {
		number++
		if e.encoded = record.AppendEvent(e.encoded, &e.events[i]); len(e.encoded) >= maxPiece {
			e.handOver(number)
		}
	}
	if cap(e.events) > keptEvents {
		e.events = nil
	}
	if e.unsaved++; cmd.Kind == book.Probe {
		e.noteProbe(cmd)
	}
}

// handOver moves the encoded events, which end at last, to the backlog.
func (e *Engine) handOver(last book.EventNum) {
	if len(e.encoded) == 0 {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.backlog.add(e.encoded, last)
	e.encoded = e.encoded[:0]
	if e.epoch != 0 {
		e.wanted.Send()
	}
}
