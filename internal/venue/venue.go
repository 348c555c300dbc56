// Package venue wires the parts of a venue into a process: a gateway, engines, or both. With both, the log and etcd
// are embedded unless the configuration names others.
package venue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"fixvenue/acceptor"
	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/console"
	"fixvenue/internal/metrics"
	"fixvenue/internal/wake"
	"fixvenue/session"
)

// Venue is one run of a process.
type Venue struct {
	Config *config.Venue
	Logger *slog.Logger
	// Ready is called once the process is serving. For a whole venue, a logon and an order will then work.
	Ready func(fixAddress, adminAddress string)

	Part   Part
	Name   string // what operators call the process; by default its host and process ID
	Shards []int  // of an Engine; by default all
	CPUs   []int  // to pin the matching threads to, one for each shard; by default none

	tokens  []config.Token
	stores  *stores
	parts   *errgroup.Group
	admin   *admin.Port
	monitor *metrics.Monitor
	keeper  *session.Keeper
}

// Part is what a process runs.
type Part int

// The parts.
const (
	Whole   Part = iota // a gateway, and an active and a standby engine for each shard
	Gateway             // a gateway
	Engine              // one engine for each of some shards
)

// Run serves until stop ends, then hands its work over, flushes and returns nil. It returns an error as soon as the
// process cannot keep the venue's promises.
func (v *Venue) Run(stop context.Context) (err error) {
	if err := v.prepare(); err != nil {
		return err
	}
	v.tokens = v.Config.Admin.Tokens
	var dataDir string
	if v.Part == Whole {
		dataDir = v.Config.DataDir
		unlock, err := lockDataDir(dataDir)
		if err != nil {
			return err
		}
		defer unlock()
		if v.tokens, err = keepTokens(v.Config); err != nil {
			return err
		}
	}
	options := admin.Options{Tokens: v.tokens, TLS: v.Config.Admin.TLS, Logger: v.Logger}
	if v.Part != Engine {
		options.Console = console.Handler()
	}
	v.admin, v.monitor = admin.New(options), metrics.New(v.Config, v.Name, dataDir)
	v.admin.Metrics.MustRegister(v.monitor)
	adminPort, err := new(net.ListenConfig).Listen(stop, "tcp", v.Config.Admin.Listen)
	if err != nil {
		return fmt.Errorf("admin.listen: %w", err)
	}
	served := make(chan error, 1)
	go func() { served <- v.admin.Serve(adminPort) }()
	defer func() { err = errors.Join(err, adminPort.Close(), <-served) }()

	var port *acceptor.Acceptor
	if v.Part != Engine {
		if port, err = acceptor.New(v.Config, v.Logger); err != nil {
			return err
		}
		defer port.Close()
	}
	if v.stores, err = openStores(stop, v.Config, v.Logger); err != nil {
		return unlessCanceled(err)
	}
	defer func() { err = cmp.Or(err, v.stores.close()) }()
	return unlessCanceled(v.serve(stop, port, func(fixAddress string, health admin.Health) {
		v.admin.SetHealth(health)
		v.Ready(fixAddress, adminPort.Addr().String())
	}))
}

func (v *Venue) prepare() error {
	if v.Part != Whole && (v.Config.Kafka == nil || v.Config.Etcd == nil) {
		return errors.New("a gateway or an engine on its own needs `kafka` and `etcd` in the configuration; without them, use `fixvenue up`")
	}
	if v.Name == "" {
		host, _ := os.Hostname()
		v.Name = fmt.Sprintf("%s-%d", cmp.Or(host, "localhost"), os.Getpid())
	}
	if v.Shards == nil {
		for shard := range v.Config.Shards {
			v.Shards = append(v.Shards, shard)
		}
	}
	for i, shard := range v.Shards {
		if shard < 0 || shard >= v.Config.Shards || slices.Index(v.Shards, shard) != i {
			return fmt.Errorf("--shard %d: name each shard once, from 0 to %d", shard, v.Config.Shards-1)
		}
	}
	if len(v.CPUs) > 0 && len(v.CPUs) != len(v.Shards) {
		return fmt.Errorf("--pin-cpu: give one CPU for each of the %d shards", len(v.Shards))
	}
	return nil
}

// serve runs the parts on a context that outlives stop, because logging members out and handing over need them.
func (v *Venue) serve(stop context.Context, port *acceptor.Acceptor, ready func(string, admin.Health)) error {
	ctx, finish := context.WithCancel(context.WithoutCancel(stop))
	defer finish()
	v.parts, ctx = errgroup.WithContext(ctx)
	v.parts.Go(func() error { return v.stores.watch(ctx) })
	v.background(func() { v.monitor.Run(ctx) })
	v.parts.Go(func() error {
		defer finish()
		stop, cancel := context.WithCancel(stop)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		switch v.Part {
		case Engine:
			return v.serveEngines(ctx, stop, ready)
		case Whole:
			if err := v.startPairs(ctx, stop); err != nil {
				return err
			}
		}
		return v.serveGateway(ctx, stop, port, ready)
	})
	return v.parts.Wait()
}

// list runs serve as a part, and waits until it says that its node is listed in etcd.
func (v *Venue) list(stop context.Context, serve func(listed func())) error {
	listed := wake.New()
	v.background(func() { serve(listed.Send) })
	return listed.Wait(stop)
}

// background runs a part that cannot fail.
func (v *Venue) background(run func()) {
	v.parts.Go(func() error {
		run()
		return nil
	})
}

func unlessCanceled(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
