package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"fixvenue/config"
	"fixvenue/internal/drill/trader"
)

func newPrefix() string { return strconv.FormatInt(time.Now().UnixNano(), 36) + "-" }

func (r *run) traders() []trader.Config {
	configs := slices.Clone(r.Traders)
	if r.Stage != Live {
		configs = r.cluster.Traders(0, 0)
	}
	rate, span := max(1, r.Rate/len(configs)), 15*time.Second
	if r.scenario.long {
		span += r.For + time.Minute
	}
	for i := range configs {
		c := &configs[i]
		c.Run, c.Seed, c.HeartBtInt = r.prefix, r.Seed+uint64(i), cmp.Or(c.HeartBtInt, r.scenario.heartbeat, 30*time.Second)
		// The window outlasts a failover, so that the rate does not ease when it would matter.
		c.Rate, c.Window, c.Expected = rate, max(8, rate/2), rate*int(span.Seconds())
		if c.Varied = r.Stage != Live; r.Stage == Live {
			c.Redial = time.Second / 2 // to stay within its limits on logons
		}
		if r.scenario.Members == Isolated && i < sparedTraders {
			c.Varied = false // a mass cancel would wait for the dead shard
			c.Instruments = slices.DeleteFunc(slices.Clone(c.Instruments), func(in config.Instrument) bool { return in.Shard != 0 })
		}
	}
	return configs
}

// leave takes the traders' orders out and logs them out. After a good run it first has every message sent again.
func (r *run) leave(ctx context.Context, good bool) ([]*trader.History, error) {
	limit := patience + r.For
	if !good && r.Stage != Live {
		limit = 0
	} else if !good {
		limit = 10 * time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	r.ended = cmp.Or(r.ended, time.Now())
	err := r.crowd.Settle(ctx)
	if err == nil {
		err = r.crowd.Withdraw(ctx)
	}
	if err != nil {
		err = fmt.Errorf("the traders' orders may still be open: %w", err)
	} else if good {
		err = cmp.Or(r.catchUp(ctx), slices.Concat(r.crowd, r.watchers).Reread(ctx))
	}
	r.watched = r.watchers.Stop(ctx)
	return r.crowd.Stop(ctx), err
}
