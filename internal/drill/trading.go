package drill

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fixvenue/internal/wake"
)

const (
	// fewAnswers is how many more answers each trader must get for trading to count as going on.
	fewAnswers = 5
	// sparedTraders is how many traders keep to the first shard while the second is dead.
	sparedTraders = 2
	// logonPatience is how long a live venue has to let the traders in. A wrong password should not be tried for long.
	logonPatience = 10 * time.Second
)

func begin(ctx context.Context, r *run) error {
	if r.Stage == Live {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, logonPatience)
		defer cancel()
	}
	if err := r.watchers.AwaitLogon(ctx); err != nil {
		return err
	}
	if err := r.crowd.Trade(ctx, 1); err != nil {
		return err
	}
	r.note("%d traders are sending %d requests a second", len(r.crowd), r.Rate)
	return nil
}

// trade goes on for a while, and then until every trader is being answered.
func trade(ctx context.Context, r *run) error {
	if err := wake.Sleep(ctx, r.Hold); err != nil {
		return err
	}
	return r.crowd.AwaitAnswers(ctx, fewAnswers)
}

// tradeAroundDeadShard has the spared traders trade, change gateways, and trade again.
func tradeAroundDeadShard(ctx context.Context, r *run) error {
	spared := r.crowd[:sparedTraders]
	if err := errors.Join(outlastLease(ctx, r), spared.AwaitAnswers(ctx, fewAnswers)); err != nil {
		return err
	}
	r.note("the other shard is trading")
	for _, t := range spared {
		if err := t.Hop(ctx); err != nil {
			return err
		}
	}
	if err := spared.AwaitAnswers(ctx, fewAnswers); err != nil {
		return err
	}
	r.note("%d traders have logged on at the other gateway, and are trading", len(spared))
	return nil
}

func watch(ctx context.Context, r *run) error {
	r.strike("", "watching for %s: cause the fault now", r.For)
	return wake.Sleep(ctx, r.For)
}

// outlastLease lets a fault last until etcd has noticed it, and the gateways have acted on that.
func outlastLease(ctx context.Context, r *run) error {
	const lapse = 5 * time.Second
	return wake.Sleep(ctx, time.Until(r.faults[len(r.faults)-1].at.Add(lapse)))
}

func settle(ctx context.Context, r *run) error {
	r.ended = time.Now()
	if err := r.crowd.Settle(ctx); err != nil {
		return fmt.Errorf("at the end: %w", err)
	}
	r.note("trading has stopped, and every request has its answer")
	return nil
}
