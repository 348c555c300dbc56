// Package venue wires a whole venue into one process: a gateway, an active and a standby engine for each shard, and
// the log and etcd, embedded unless the configuration names others.
package venue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/acceptor"
	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/session"
	"fixvenue/standby"
)

// Venue is one run of a venue.
type Venue struct {
	Config *config.Venue
	Logger *slog.Logger
	// Ready is called once, when a logon and an order will work.
	Ready func(fixAddress, adminAddress string)

	node    string
	gateway atomic.Pointer[gateway] // nil until ready
}

type gateway struct {
	port   *acceptor.Acceptor
	keeper *session.Keeper
}

const (
	// flushWait is how long a stopping venue waits for a log that does not answer.
	flushWait = 10 * time.Second
	// maxSilence is how long a shard may publish nothing, not even a tick, before the venue is not ready.
	maxSilence = 3 * standby.TickEvery
)

// Run serves until stop ends, then logs the members out, flushes and returns nil. It returns an error as soon as the
// venue cannot keep its promises.
func (v *Venue) Run(stop context.Context) (err error) {
	host, _ := os.Hostname()
	v.node = fmt.Sprintf("%s:%d", cmp.Or(host, "localhost"), os.Getpid())
	unlock, err := lockDataDir(v.Config.DataDir)
	if err != nil {
		return err
	}
	defer unlock()
	adminPort, err := new(net.ListenConfig).Listen(stop, "tcp", v.Config.Admin.Listen)
	if err != nil {
		return fmt.Errorf("admin.listen: %w", err)
	}
	served := make(chan error, 1)
	go func() { served <- admin.Serve(adminPort, v.ready) }()
	defer func() { err = errors.Join(err, adminPort.Close(), <-served) }()

	port, err := acceptor.New(v.Config, v.Logger)
	if err != nil {
		return err
	}
	defer port.Close()
	stores, err := openStores(stop, v.Config, v.Logger)
	if err != nil {
		return unlessCanceled(err)
	}
	defer func() {
		if closing := stores.close(); err == nil {
			err = closing
		}
	}()

	// The parts outlive stop, because logging members out needs them.
	running, finish := context.WithCancel(context.WithoutCancel(stop))
	defer finish()
	parts, ctx := errgroup.WithContext(running)
	parts.Go(func() error { return stores.watch(ctx) })
	parts.Go(func() error {
		defer finish()
		stop, cancel := context.WithCancel(stop)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		keeper, err := v.start(ctx, stop, parts, stores)
		if err != nil {
			return err
		}
		return v.serve(ctx, stop, &gateway{port, keeper}, adminPort.Addr().String())
	})
	return unlessCanceled(parts.Wait())
}

func unlessCanceled(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// start brings the engines and then the gateway up to date. The parts run on ctx; stop interrupts the start.
func (v *Venue) start(ctx, stop context.Context, parts *errgroup.Group, stores *stores) (*session.Keeper, error) {
	shards, starting := errgroup.WithContext(stop)
	for shard := range v.Config.Shards {
		shards.Go(func() error { return v.startShard(ctx, starting, parts, stores, shard) })
	}
	if err := shards.Wait(); err != nil {
		return nil, err
	}
	keeper, err := session.Open(stop, session.Options{
		Node: v.node, Shards: v.Config.Shards, Log: stores.log, Epochs: stores.owners,
		CheckpointEvery: v.Config.SnapshotEvery, Logger: v.Logger,
	})
	if err != nil {
		return nil, err
	}
	parts.Go(func() error { return keeper.Run(ctx) })
	if err := keeper.List(stop, v.Config.Instruments); err != nil {
		return nil, err
	}
	var compIDs []string
	for _, s := range v.Config.Sessions {
		compIDs = append(compIDs, s.CompID)
	}
	if err := keeper.OwnAll(stop, compIDs); err != nil {
		return nil, err
	}
	return keeper, keeper.Flush(stop)
}

func (v *Venue) serve(ctx, stop context.Context, g *gateway, adminAddress string) error {
	err := g.port.Serve(ctx, stop, g.keeper, func(fixAddress string) {
		v.gateway.Store(g)
		v.Ready(fixAddress, adminAddress)
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, flushWait)
	defer cancel()
	if err := g.keeper.Flush(ctx); err != nil {
		return fmt.Errorf("flushing the journal before stopping: %w", err)
	}
	return nil
}

// ready returns why a logon or an order would not work now.
func (v *Venue) ready() error {
	g := v.gateway.Load()
	if g == nil {
		return errors.New("starting")
	}
	if !g.port.Listening() {
		return errors.New("the FIX port is closed, because the venue is stopping or its journal does not answer")
	}
	for shard, silence := range g.keeper.Silence() {
		if silence > maxSilence {
			return fmt.Errorf("shard %d has published nothing for %s", shard, silence.Round(time.Second))
		}
	}
	return nil
}
