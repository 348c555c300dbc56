package standby

import (
	"context"
	"errors"
	"time"

	"fixvenue/sequencer"
)

// Stalls are counted in looks and not by the clock, so that a pause of this process raises no alarm.
const (
	lookEvery  = 20 * time.Millisecond
	stallLooks = 6                                // with events waiting to be published
	idleLooks  = int(2 * TickEvery / lookEvery)   // with none, but no tick either
	flapLooks  = int(2 * time.Second / lookEvery) // an active spell shorter than this was a flap
	calmLooks  = int(time.Minute / lookEvery)     // as a standby, before a flap is forgotten
	maxBackoff = 4                                // doublings
)

// watch takes over when the active engine stops publishing. A false alarm is safe, but losing the shard soon after
// taking it doubles the patience for a while, so that an overloaded pair does not flap.
func (e *Engine) watch(ctx context.Context) error {
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	patience := stallLooks
	if e.Paired {
		patience = idleLooks
	}
	var (
		offset                        sequencer.Offset
		stalled, idle, spell, backoff int
		seized                        bool // we are active through an alarm
	)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-looks.C:
		}
		e.mu.Lock()
		next, active, waiting := e.published.Next, e.epoch != 0, e.backlog.last > e.backlog.confirmed
		e.mu.Unlock()

		stalled, idle, spell = stalled+1, idle+1, spell+1
		if next != offset || active {
			offset, stalled, idle = next, 0, 0
		} else if !waiting {
			stalled = 0
			if len(e.turn) > 0 {
				idle = 0 // we are in a long command, and so is the active engine
			}
		}
		if seized && !active && spell < flapLooks {
			backoff = min(backoff+1, maxBackoff)
		} else if spell > calmLooks {
			backoff = 0
		}
		if seized = seized && active; stalled >= patience<<backoff || idle >= idleLooks {
			if err := e.failOver(ctx, offset); err != nil {
				return err
			}
			if stalled, idle = 0, 0; e.Active() {
				seized, spell = true, 0
			}
		}
	}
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
