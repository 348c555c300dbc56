package venue

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/internal/admin"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/standby"
)

// handOverWait is how long a stopping engine tries to rotate its shard away.
const handOverWait = 10 * time.Second

// startEngine loads an engine of the i'th shard, runs it on ctx, and lists it in etcd. spared decides whether the
// process can go on after the engine has diverged.
func (v *Venue) startEngine(ctx, starting context.Context, name string, i int, spared func() bool) (*standby.Engine, error) {
	node := coord.NewNode(name, coord.Engine, v.Shards[i])
	options := standby.Options{
		Node: node.ID, Name: name, Shard: node.Shard, Log: v.stores.log, Epochs: v.stores.cluster,
		Calendar: v.Config.Schedule.At, Paired: v.Part == Whole, SnapshotEvery: v.Config.SnapshotEvery, Logger: v.Logger,
	}
	if len(v.CPUs) > 0 {
		options.Pin = func() error { return pinThread(v.CPUs[i]) }
	}
	engine, err := standby.Open(starting, options)
	if err != nil {
		return nil, fmt.Errorf("starting shard %d: %w", node.Shard, err)
	}
	var replica string
	if v.Part == Whole {
		replica = name
	}
	v.monitor.AddEngine(engine, node.Shard, replica)
	running, stopped := context.WithCancel(ctx)
	v.parts.Go(func() error {
		defer stopped()
		err := engine.Run(running)
		if errors.Is(err, standby.ErrDiverged) && spared() {
			engine.Logger.Error("an engine has diverged and stopped; the shard has no standby until a restart", "error", err)
			return nil
		}
		return err
	})
	return engine, v.list(starting, func(listed func()) {
		control.ServeEngine(running, v.stores.cluster, node, engine, v.monitor.Alerts, listed)
	})
}

// startPairs runs two engines for each shard, and returns once the active ones have published all that is in the log.
func (v *Venue) startPairs(ctx, stop context.Context) error {
	group, starting := errgroup.WithContext(stop)
	for i := range v.Shards {
		var spare atomic.Bool // once the shard has started, it can lose one engine
		spared := func() bool { return spare.Swap(false) }
		group.Go(func() error {
			_, err := v.startEngine(ctx, starting, "b", i, spared)
			return err
		})
		group.Go(func() error {
			engine, err := v.startEngine(ctx, starting, "a", i, spared)
			if err != nil {
				return err
			}
			if err := engine.TakeOver(starting); err != nil && !errors.Is(err, standby.ErrOvertaken) {
				return err
			}
			defer spare.Store(true)
			return engine.Settle(starting)
		})
	}
	return group.Wait()
}

// serveEngines runs one engine for each shard. When stop ends, each that is active hands over first.
func (v *Venue) serveEngines(ctx, stop context.Context, ready func(string, admin.Health)) error {
	engines := make([]*standby.Engine, len(v.Shards))
	group, starting := errgroup.WithContext(stop)
	for i := range engines {
		group.Go(func() (err error) {
			if engines[i], err = v.startEngine(ctx, starting, v.Name, i, func() bool { return false }); err != nil {
				return err
			}
			if err := control.TakeVacantShard(starting, v.stores.cluster, engines[i]); err != nil {
				engines[i].Logger.Warn("standing by, since the shard's owner is not known", "error", err)
			}
			return engines[i].Settle(starting)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	ready("", func() ([]string, error) {
		silence := make([]time.Duration, len(engines))
		for i, engine := range engines {
			silence[i] = engine.Silence()
		}
		return shardHealth(v.Shards, silence)
	})
	<-stop.Done()

	ctx, cancel := context.WithTimeout(ctx, handOverWait)
	defer cancel()
	var handing sync.WaitGroup
	for _, engine := range engines {
		if engine.Active() {
			handing.Go(func() {
				err := control.Rotate(ctx, v.stores.cluster, control.Rotation{Shard: engine.Shard, Step: func(step string) { v.Logger.Info(step) }})
				if err != nil {
					engine.Logger.Warn("stopping without a hand-over", "error", err)
				}
			})
		}
	}
	handing.Wait()
	return nil
}
