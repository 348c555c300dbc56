package standby

import (
	"context"
	"errors"
	"math"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ErrOvertaken means that another replica took over at the same time, and won.
var ErrOvertaken = errors.New("another engine took over first")

// TakeOver makes this replica the active one, whatever the state of the old one. Run must be running.
func (e *Engine) TakeOver(ctx context.Context) error { return e.Succeed(ctx, math.MaxUint64) }

// Succeed is TakeOver, unless the shard has had a new owner since an epoch.
func (e *Engine) Succeed(ctx context.Context, since book.Epoch) error {
	select {
	case e.takeovers <- struct{}{}:
		defer func() { <-e.takeovers }()
	case <-ctx.Done():
		return ctx.Err()
	}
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
	if old.Epoch > since {
		return ErrOvertaken
	}
	epoch, err := e.Epochs.Claim(ctx, coord.ShardKey(e.Shard), e.Node, old.Epoch)
	if err != nil {
		return err
	}
	// The tick goes first, so that whoever sees us at work knows that the clock is right. It claims no epoch,
	// which would silence the old engine's ticks even if we got no further.
	if err := e.appendTick(ctx, 0); err != nil {
		return err
	}
	marker, err := e.publisher.Append(ctx, record.Batch{Epoch: epoch})
	if err != nil {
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
