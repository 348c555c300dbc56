package standby

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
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
func (e *Engine) TakeOver(ctx context.Context) error { return e.Inherit(ctx, math.MaxUint64) }

// Inherit is TakeOver, unless the shard has had a new owner since an epoch.
func (e *Engine) Inherit(ctx context.Context, since book.Epoch) error {
	return e.succeed(ctx, since, Start)
}

// Succeed is Inherit from an engine that is still at work.
func (e *Engine) Succeed(ctx context.Context, since book.Epoch) error {
	return e.succeed(ctx, since, Rotation)
}

func (e *Engine) succeed(ctx context.Context, since book.Epoch, cause Cause) error {
	end, err := e.Log.End(ctx, e.stream(sequencer.Events))
	if err != nil {
		return err
	}
	return e.succeedAt(ctx, since, end, cause)
}

// succeedAt is succeed, given where the events have lately ended.
func (e *Engine) succeedAt(ctx context.Context, since book.Epoch, end sequencer.Offset, cause Cause) error {
	select {
	case e.takeovers <- struct{}{}:
		defer func() { <-e.takeovers }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if e.Active() {
		return nil
	}
	old, err := e.ownerAt(ctx, end)
	if err != nil {
		return err
	}
	if old.Epoch > since {
		return ErrOvertaken
	}
	// The tick goes before the marker, so that whoever sees us at work knows that the clock is right. It claims no
	// epoch, which would silence the old engine's ticks even if we got no further.
	ticked := make(chan error, 1)
	go func() { ticked <- e.appendTick(ctx, 0) }()
	epoch, err := e.Epochs.Claim(ctx, coord.ShardKey(e.Shard), e.Node, old.Epoch)
	if err = cmp.Or(err, <-ticked); err != nil {
		return err
	}
	silent := time.Now() // in a rotation, the old engine publishes until the marker
	if cause != Rotation {
		silent = cmp.Or(e.lastPublished(), silent)
	}
	marker, err := e.publisher.Append(ctx, e.marker(epoch))
	if err != nil {
		return err
	}
	if _, err := e.ownerAt(ctx, marker.Offset+1); err != nil {
		return err
	}
	if err := e.activate(epoch); err != nil {
		return err
	}
	cutover := Cutover{Time: time.Now().UTC(), Epoch: epoch, To: e.Name, Cause: cause, Gap: max(0, time.Since(silent))}
	e.announce(ctx, news{Cutover: &cutover, Deposed: old.Epoch})
	return nil
}

// activate starts publishing, if this replica's marker is the one that counted.
func (e *Engine) activate(epoch book.Epoch) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.published.Owner != (sequencer.Owner{Epoch: epoch, Writer: e.publisher.Writer()}) {
		return ErrOvertaken
	}
	e.epoch, e.sent = epoch, e.backlog.confirmed
	e.wanted.Send()
	return nil
}

// marker is the first batch of an epoch. It carries the events that members are waiting for, which saves them two
// round trips. Readers drop those that the old engine gets in first, by their numbers.
func (e *Engine) marker(epoch book.Epoch) record.Batch {
	e.mu.Lock()
	defer e.mu.Unlock()
	events, _ := e.backlog.after(e.backlog.confirmed, sequencer.MaxItems)
	return record.Batch{Epoch: epoch, First: e.backlog.confirmed + 1, Items: slices.Clone(events)}
}

// ownerAt waits until the events before an offset are checked, and returns who then owns the shard.
func (e *Engine) ownerAt(ctx context.Context, offset sequencer.Offset) (sequencer.Owner, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := wake.Until(ctx, &e.changed, func() bool { return e.published.Next >= offset })
	return e.published.Owner, err
}
