package drill

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fixvenue/internal/coord"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
)

// The places of the watchers.
const (
	subscriber = iota
	dropCopy
)

func (r *run) gatherWatchers(ctx context.Context) trader.Crowd {
	configs := r.cluster.Watchers(r.configs[0].HeartBtInt)
	for i := range configs {
		configs[i].Run = r.prefix
	}
	return trader.Gather(ctx, configs...)
}

// compareBooks checks the book that was rebuilt from market data, while the traders' orders are still in it.
func compareBooks(ctx context.Context, r *run) error {
	if r.Stage == Live {
		return nil
	}
	var breaches []checker.Breach
	if err := r.awaitEqualBooks(ctx); err != nil {
		breaches = []checker.Breach{{Rule: checker.MarketDataDiffers, Where: "the subscriber", Detail: err.Error()}}
	}
	r.verdicts.Check("The book rebuilt from market data equals the engine's", breaches)
	return nil
}

// awaitEqualBooks allows for updates that are on their way, and for orders that expire meanwhile.
func (r *run) awaitEqualBooks(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	return r.operate(ctx, func(cluster *coord.Cluster) error {
		return insist(ctx, func() error {
			for _, in := range r.cluster.Instruments() {
				view, err := r.status.View(ctx, cluster, in.Shard, in.Symbol)
				if err != nil {
					return err
				}
				if bids, asks := r.watchers[subscriber].Depth(in.Symbol); !slices.Equal(bids, view.Bids) || !slices.Equal(asks, view.Asks) {
					return fmt.Errorf("market data gives %s the bids %v and the offers %v, and the engine %v and %v", in.Symbol, bids, asks, view.Bids, view.Asks)
				}
			}
			return nil
		})
	})
}

// catchUp waits until the watchers have heard all. The books have just been emptied, which follows every trade.
func (r *run) catchUp(ctx context.Context) error {
	if r.Stage == Live {
		return nil
	}
	if err := r.awaitEqualBooks(ctx); err != nil {
		return err
	}
	return r.watchers[dropCopy].AwaitCopies(ctx, r.crowd[r.careful()])
}

func (r *run) careful() int {
	return slices.IndexFunc(r.configs, func(c trader.Config) bool { return c.CompID == sandbox.Careful })
}

func (r *run) judgeServices(result *report.Result, histories []*trader.History, stuck error) {
	result.Check("Cancel on disconnect fired whenever its session lost a connection, and at no other time", checker.CheckDisconnects(histories, sandbox.Careful))
	const told = "The drop copy got each report of its firm once, and market data lost and repeated no trade"
	if stuck != nil {
		result.Skip(told, "the traders did not finish")
		return
	}
	result.Check(told, slices.Concat(
		checker.CheckCopies(r.watched[dropCopy], histories[r.careful()]),
		checker.CheckPrints(r.watched[subscriber], len(r.cluster.Instruments()), histories)))
}
