package standby

import (
	"context"
	"errors"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// Stalls are counted in looks and not by the clock, so that a pause of this process raises no alarm.
const (
	lookEvery       = 20 * time.Millisecond
	pairedLookEvery = 100 * time.Millisecond
	stallAfter      = 120 * time.Millisecond // with events waiting to be published
	idleAfter       = 2 * TickEvery          // with none, but no tick either
	flapWithin      = 2 * time.Second        // an active spell shorter than this was a flap
	calmAfter       = time.Minute            // as a standby, before a flap is forgotten
	maxBackoff      = 4                      // doublings
)

// watch takes over when the active engine stops publishing. A false alarm is safe, but losing the shard soon after
// taking it doubles the patience for a while, so that an overloaded pair does not flap.
func (e *Engine) watch(ctx context.Context) error {
	look, patience := lookEvery, stallAfter
	if e.Paired {
		look, patience = pairedLookEvery, idleAfter
	}
	var (
		offset               sequencer.Offset
		stalled, idle, spell time.Duration
		backoff              int
		seized               bool // we are active through an alarm
	)
	for wake.AtNext(ctx, look) == nil {
		e.mu.Lock()
		next, active, waiting := e.published.Next, e.epoch != 0, e.backlog.last > e.backlog.confirmed
		e.mu.Unlock()

		stalled, idle, spell = stalled+look, idle+look, spell+look
		if next != offset || active {
			offset, stalled, idle = next, 0, 0
		} else if !waiting {
			stalled = 0
			if len(e.turn) > 0 {
				idle = 0 // we are in a long command, and so is the active engine
			}
		}
		if seized && !active && spell < flapWithin {
			backoff = min(backoff+1, maxBackoff)
		} else if spell > calmAfter {
			backoff = 0
		}
		if seized = seized && active; stalled >= patience<<backoff || idle >= idleAfter {
			if err := e.failOver(ctx, offset); err != nil {
				return err
			}
			if stalled, idle = 0, 0; e.Active() {
				seized, spell = true, 0
			}
		}
	}
	return ctx.Err()
}

// failOver takes over if the events really end where this replica has read to, so that the silence is not its own.
func (e *Engine) failOver(ctx context.Context, read sequencer.Offset) error {
	epoch := e.Status().Epoch
	end, err := e.Log.End(ctx, e.stream(sequencer.Events))
	if err != nil || end > read {
		return err
	}
	switch err := e.succeedAt(ctx, epoch, end, Failover); {
	case err == nil:
		e.Logger.Warn("no engine was publishing; this one has taken over")
	case !errors.Is(err, ErrOvertaken):
		return err
	}
	return nil
}
