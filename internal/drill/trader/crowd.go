package trader

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Crowd is traders that trade with each other.
type Crowd []*Trader

// Gather starts a trader for each configuration.
func Gather(ctx context.Context, configs ...Config) Crowd {
	crowd := make(Crowd, len(configs))
	for i, cfg := range configs {
		crowd[i] = Start(ctx, cfg)
	}
	return crowd
}

// Spread gives every trader all the gateways, with a different one first from its neighbour's.
func Spread(configs []Config, gateways []string) []Config {
	for i := range configs {
		first := i % len(gateways)
		configs[i].Gateways = slices.Concat(gateways[first:], gateways[:first])
	}
	return configs
}

// Trade sets them all trading, and waits until each has had n more answers.
func (c Crowd) Trade(ctx context.Context, n int) error {
	return c.each(ctx, func(t *Trader, ctx context.Context) error {
		t.Trade()
		return t.AwaitAnswers(ctx, n)
	})
}

// AwaitAnswers waits until each has had n more answers.
func (c Crowd) AwaitAnswers(ctx context.Context, n int) error {
	return c.each(ctx, func(t *Trader, ctx context.Context) error { return t.AwaitAnswers(ctx, n) })
}

// AwaitLogon waits until each is logged on, and has any market data that it wants.
func (c Crowd) AwaitLogon(ctx context.Context) error { return c.each(ctx, (*Trader).AwaitLogon) }

// GoHome has each log on at the first of its gateways, unless it is there.
func (c Crowd) GoHome(ctx context.Context) error { return c.each(ctx, (*Trader).goHome) }

// Settle stops the trading, and waits until every request is answered and every fill reported to both sides.
func (c Crowd) Settle(ctx context.Context) error {
	if err := c.each(ctx, (*Trader).Drain); err != nil {
		return err
	}
	return c.each(ctx, (*Trader).Collect)
}

// Withdraw cancels every open order of a crowd that has settled.
func (c Crowd) Withdraw(ctx context.Context) error { return c.each(ctx, (*Trader).Withdraw) }

// Reread has each one's whole history sent again.
func (c Crowd) Reread(ctx context.Context) error { return c.each(ctx, (*Trader).Reread) }

// Stop logs them out and returns their histories.
func (c Crowd) Stop(ctx context.Context) []*History {
	histories := make([]*History, len(c))
	for i, t := range c {
		histories[i] = t.Stop(ctx)
	}
	return histories
}

func (c Crowd) each(ctx context.Context, do func(*Trader, context.Context) error) error {
	errs := make([]error, len(c))
	var all sync.WaitGroup
	for i, t := range c {
		all.Go(func() { errs[i] = do(t, ctx) })
	}
	all.Wait()
	return errors.Join(errs...)
}
