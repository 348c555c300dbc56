package standby

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ErrDiverged means that the published events are not what this replica's book made. It must never be promoted.
var ErrDiverged = errors.New("this replica's events differ from those published")

// TickEvery is how often the active engine puts its clock in the log.
const TickEvery = time.Second

// publish appends the backlog while this replica is active.
func (e *Engine) publish(ctx context.Context) error {
	var (
		batch record.Batch
		last  book.EventNum
	)
	for {
		e.mu.Lock()
		batch.Epoch, batch.First, batch.Items = e.epoch, e.sent+1, batch.Items[:0]
		if e.epoch != 0 {
			var events record.Items
			events, last = e.backlog.after(e.sent, sequencer.MaxItems)
			batch.Items, e.sent = append(batch.Items, events...), last
		}
		e.mu.Unlock()

		var err error
		if len(batch.Items) == 0 {
			err = e.wanted.Wait(ctx)
		} else {
			_, err = e.publisher.Append(ctx, batch)
		}
		if err != nil {
			return err
		}
	}
}

// check follows the published events, compares them with the backlog, and notices when another replica takes over.
func (e *Engine) check(ctx context.Context) error {
	reader := e.published.Clone()
	return sequencer.Follow(ctx, e.Log, e.stream(sequencer.Events), reader.Next, sequencer.Forever, func(rec sequencer.Record) error {
		number := reader.Last
		events, err := reader.Read(rec)
		if err != nil {
			return err
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		for ; number < min(e.backlog.confirmed, reader.Last); number++ {
			_, _ = events.Next() // these are older than our snapshot, and Read has checked their framing
		}
		if len(events) > 0 {
			err := wake.Until(ctx, &e.changed, func() bool { return e.backlog.last >= reader.Last || e.backlog.bytes.Len() >= len(events) })
			if err != nil {
				return err
			}
			if !e.backlog.confirm(events, reader.Last) {
				return fmt.Errorf("events %d to %d: %w", number+1, reader.Last, ErrDiverged)
			}
			e.newest = events
		}
		if e.epoch != 0 && reader.Owner.Epoch > e.epoch {
			e.Logger.Info("another engine has taken over; carrying on as a standby", "epoch", reader.Owner.Epoch)
			e.epoch = 0
		}
		// The owner and the numbers alone keep a reader of events right, so the writers' counters are not shared.
		e.published.Next, e.published.Owner, e.published.Last = reader.Next, reader.Owner, reader.Last
		e.heard = time.Now()
		e.changed.Broadcast()
		return nil
	})
}

// tick gives the book the time while this replica is active. Ticks also show everyone that the shard is alive.
func (e *Engine) tick(ctx context.Context) error {
	for wake.AtNext(ctx, TickEvery) == nil {
		e.mu.Lock()
		epoch := e.epoch
		e.mu.Unlock()
		if epoch != 0 {
			if err := e.appendTick(ctx, epoch); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (e *Engine) appendTick(ctx context.Context, epoch book.Epoch) error {
	now := time.Now()
	tick := book.Command{Kind: book.Tick, Epoch: epoch, Time: book.Time(now.UnixNano())}
	if e.Calendar != nil {
		if calendar := e.Calendar(now); calendar != (book.Calendar{}) {
			tick.Control = &book.Control{Calendar: calendar}
		}
	}
	return e.submit(ctx, &tick)
}
