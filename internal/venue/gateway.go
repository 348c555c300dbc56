package venue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"fixvenue/acceptor"
	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/admission"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/internal/metrics"
	"fixvenue/internal/operate"
	"fixvenue/internal/wake"
	"fixvenue/session"
)

// flushWait is how long a stopping gateway waits for a log that does not answer.
const flushWait = 10 * time.Second

func (v *Venue) serveGateway(ctx, stop context.Context, port *acceptor.Acceptor, ready func(string, admin.Health)) error {
	node := coord.NewNode(v.Name, coord.Gateway, 0)
	keeper, err := session.Open(stop, session.Options{
		Node: node.ID, Shards: v.Config.Shards, Log: v.stores.log, Epochs: control.Courteous{Cluster: v.stores.cluster},
		CheckpointEvery: v.Config.SnapshotEvery, Logger: v.Logger,
	})
	if err != nil {
		return err
	}
	v.parts.Go(func() error { return keeper.Run(ctx) })
	keeper.List(v.Config.Instruments)
	guard := admission.New(v.Config, keeper, v.countGateways(ctx))
	v.parts.Go(func() error { return guard.Run(ctx) })
	v.keeper = keeper
	v.admin.Metrics.MustRegister(guard)
	v.monitor.AddGateway(keeper, guard)
	panel := operate.New(operate.Parts{
		Config: v.Config, Node: node, Cluster: v.stores.cluster, Keeper: keeper, Guard: guard, Port: port, Monitor: v.monitor,
	})
	v.background(func() { panel.Run(ctx) })
	history := store.Over(v.stores.log, store.Source{Config: v.Config, IndexDir: store.VenueIndex(v.Config)})
	if v.Config.Kafka == nil { // on Kafka, each gateway would fetch everything a second time
		v.background(func() { store.Warm(ctx, v.stores.log, v.Config, v.Logger) })
	}
	v.admin.SetGateway(&admin.Gateway{Panel: panel, Records: audit.Records{Store: history, Config: v.Config}})
	defer v.admin.SetGateway(nil)
	v.background(func() { v.admin.Relay(ctx, v.stores.cluster, node) })
	err = v.list(stop, func(listed func()) {
		control.ServeGateway(ctx, v.stores.cluster, node, keeper, guard, port.Address, listed)
	})
	if v.Part != Whole {
		v.background(func() { panel.ApplyFileOnceAgreed(ctx) })
	} else if err == nil {
		err = fenceAll(stop, panel)
	}
	if err != nil {
		return err
	}

	err = port.Serve(ctx, stop, keeper, guard, func(address string) {
		ready(address, func() ([]string, error) {
			if !port.Listening() {
				return nil, errors.New("the FIX port is closed, because the gateway is stopping or its journal does not answer")
			}
			return shardHealth(v.Shards, keeper.Silence())
		})
	})
	if err != nil {
		return err
	}
	flushing, cancel := context.WithTimeout(ctx, flushWait)
	defer cancel()
	if err := keeper.Flush(flushing); err != nil {
		return fmt.Errorf("flushing the journal before stopping: %w", err)
	}
	return nil
}

// Instruments returns the listings as they stand. It may be called once Ready has been, on a venue with a gateway.
func (v *Venue) Instruments() (instruments []config.Instrument) {
	for _, in := range v.keeper.Market().Instruments {
		instruments = append(instruments, in.Instrument)
	}
	return instruments
}

// countGateways returns how many were alive when etcd last answered. Only the fallback from Redis needs to know.
func (v *Venue) countGateways(ctx context.Context) func() int {
	if v.Config.Redis == nil {
		return nil
	}
	var count atomic.Int64
	v.background(func() {
		for ; ctx.Err() == nil; _ = wake.AtNext(ctx, time.Second) {
			if nodes, err := control.Gateways(ctx, v.stores.cluster); err == nil {
				count.Store(int64(len(nodes)))
			}
		}
	})
	return func() int { return max(1, int(count.Load())) }
}

// fenceAll settles what the last run left, and fires cancel on disconnect, before anybody can trade.
func fenceAll(ctx context.Context, panel *operate.Panel) error {
	keeper, strays := panel.Keeper, panel.Strays()
	if err := keeper.OwnAll(ctx, panel.CompIDs()); err != nil {
		return err
	}
	if err := panel.Withdraw(ctx, strays); err != nil {
		return err
	}
	if err := panel.Reassign(ctx, func(config.Session) bool { return true }); err != nil {
		return err
	}
	for slices.Max(keeper.Silence()) > metrics.MaxSilence && ctx.Err() == nil {
		time.Sleep(time.Millisecond) // the fences are on their way back from the books
	}
	return keeper.Flush(ctx)
}

// shardHealth fails only when every shard is down. Were one enough, a load balancer would take every gateway away,
// and one dead shard would stop the others.
func shardHealth(shards []int, silence []time.Duration) (warnings []string, err error) {
	for i, shard := range shards {
		if silence[i] > metrics.MaxSilence {
			warnings = append(warnings, fmt.Sprintf("shard %d has published nothing for over %s", shard, metrics.MaxSilence))
		}
	}
	if len(warnings) == len(shards) {
		return warnings, errors.New("no engine is at work")
	}
	return warnings, nil
}
