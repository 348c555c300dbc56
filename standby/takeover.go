package standby

import (
	"context"
	"errors"
	"time"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ErrOvertaken means that another replica took over at the same time, and won.
var ErrOvertaken = errors.New("another engine took over first")

// TakeOver makes this replica the active one, whatever the state of the old one. Run must be running.
func (e *Engine) TakeOver(ctx context.Context) error {
	e.takeovers.Lock()
	defer e.takeovers.Unlock()
	if e.Active() {
		return nil
	}
	end, err := e.Log.End(ctx, e.stream(sequencer.Events))
	if err != nil {
		return err
	}
	old, err := e.ownerAt(ctx, end)
	if err != nil {
		return err
	}
	epoch, err := e.Epochs.Claim(ctx, coord.ShardKey(e.Shard), e.Node, old.Epoch)
	if err != nil {
		return err
	}
	marker, err := e.publisher.Append(ctx, record.Batch{Epoch: epoch})
	if err != nil {
		return err
	}
	// The tick goes before any event of ours, so that whoever sees us at work knows that the clock is right.
	if err := e.appendTick(ctx, epoch); err != nil {
		return err
	}
	if _, err := e.ownerAt(ctx, marker.Offset+1); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.published.Owner != (sequencer.Owner{Epoch: epoch, Writer: e.publisher.Writer()}) {
		return ErrOvertaken
	}
	e.epoch, e.sent = epoch, e.backlog.confirmed
	e.wanted.Send()
	return nil
}

// ownerAt waits until the events before an offset are checked, and returns who then owns the shard.
func (e *Engine) ownerAt(ctx context.Context, offset sequencer.Offset) (sequencer.Owner, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := wake.Until(ctx, &e.changed, func() bool { return e.published.Next >= offset })
	return e.published.Owner, err
}

// Stalls are counted in looks and not by the clock, so that a pause of this process raises no alarm.
const (
	lookEvery  = 30 * time.Millisecond
	stallLooks = 4                              // with events waiting to be published
	idleLooks  = int(3 * TickEvery / lookEvery) // with none, but no tick either
	calmLooks  = int(time.Minute / lookEvery)   // with one owner, before patience falls back
	maxBackoff = 4                              // doublings
)

// watch takes over when the active engine stops publishing. A false alarm is safe, but each change of owner doubles
// the patience for a while, so that an overloaded pair does not flap.
func (e *Engine) watch(ctx context.Context) error {
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	var (
		offset                       sequencer.Offset
		epoch                        book.Epoch
		stalled, idle, calm, backoff int
	)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-looks.C:
		}
		e.mu.Lock()
		seen, active, waiting := e.published, e.epoch != 0, e.backlog.last > e.backlog.confirmed
		e.mu.Unlock()

		stalled, idle, calm = stalled+1, idle+1, calm+1
		if seen.Next != offset || active {
			stalled, idle = 0, 0
		} else if !waiting {
			stalled = 0
		}
		if seen.Owner.Epoch != epoch && epoch != 0 {
			backoff, calm = min(backoff+1, maxBackoff), 0
		} else if calm > calmLooks {
			backoff = 0
		}
		offset, epoch = seen.Next, seen.Owner.Epoch
		if stalled >= stallLooks<<backoff || idle >= idleLooks {
			stalled, idle = 0, 0
			if err := e.failOver(ctx, offset); err != nil {
				return err
			}
		}
	}
}

// failOver takes over if the events really end where this replica has read to, so that the silence is not its own.
func (e *Engine) failOver(ctx context.Context, read sequencer.Offset) error {
	end, err := e.Log.End(ctx, e.stream(sequencer.Events))
	if err != nil || end > read {
		return err
	}
	switch err := e.TakeOver(ctx); {
	case err == nil:
		e.Logger.Warn("no engine was publishing; this one has taken over")
	case !errors.Is(err, ErrOvertaken):
		return err
	}
	return nil
}
