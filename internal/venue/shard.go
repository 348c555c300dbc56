package venue

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fixvenue/standby"
)

// replicas names a shard's engines. The first starts as the active one.
var replicas = []string{"a", "b"}

// startShard runs a shard's engines on ctx, and returns once the active one has published all that is in the log.
func (v *Venue) startShard(ctx, starting context.Context, parts *errgroup.Group, stores *stores, shard int) error {
	engines := make([]*standby.Engine, len(replicas))
	var opening errgroup.Group
	for i, name := range replicas {
		opening.Go(func() (err error) {
			engines[i], err = standby.Open(starting, standby.Options{
				Node: v.node + "/" + name, Shard: shard, Log: stores.log, Epochs: stores.owners,
				SnapshotEvery: v.Config.SnapshotEvery, Logger: v.Logger,
			})
			return err
		})
	}
	if err := opening.Wait(); err != nil {
		return fmt.Errorf("starting shard %d: %w", shard, err)
	}
	var started atomic.Bool
	var diverged atomic.Int32
	for _, engine := range engines {
		parts.Go(func() error {
			err := engine.Run(ctx)
			if errors.Is(err, standby.ErrDiverged) && started.Load() && int(diverged.Add(1)) < len(engines) {
				engine.Logger.Error("an engine has diverged and stopped; the shard has no standby until a restart", "error", err)
				return nil
			}
			return err
		})
	}
	if err := engines[0].TakeOver(starting); err != nil && !errors.Is(err, standby.ErrOvertaken) {
		return fmt.Errorf("starting shard %d: %w", shard, err)
	}
	defer started.Store(true)
	return engines[0].Settle(starting)
}
