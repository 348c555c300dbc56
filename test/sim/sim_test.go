// Package sim runs the real sequencer, standby and session code through seeded schedules of faults, on a simulated
// log and a fake clock. The seed fixes the faults and the orders; the Go scheduler still varies what they meet.
package sim

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/config"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/session"
	"fixvenue/spec/decimal"
	"fixvenue/standby"
)

var (
	schedules = flag.Int("schedules", 100, "how many schedules to run")
	firstSeed = flag.Uint64("seed", 0, "the first schedule's seed; by default a random one")
)

const (
	shards = 2
	faults = 25
)

var (
	quiet       = slog.New(slog.DiscardHandler)
	instruments = []config.Instrument{{Symbol: "X", Tick: decimal.One, Lot: decimal.One}, {Symbol: "Y", Tick: decimal.One, Lot: decimal.One, Shard: 1}}
	sessions    = []config.Session{
		{CompID: "M0", Firm: "F", Role: config.Trading, CancelOnDisconnect: true},
		{CompID: "M1", Firm: "F", Role: config.Trading},
		{CompID: "M2", Firm: "G", Role: config.Trading},
		{CompID: "COPY", Firm: "F", Role: config.DropCopy},
	}
)

func TestSchedules(t *testing.T) {
	seed := *firstSeed
	if seed == 0 {
		seed = rand.Uint64N(1 << 40)
	}
	var seen coverage
	for i := range uint64(*schedules) {
		if !t.Run(fmt.Sprint("seed=", seed+i), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { run(t, seed+i, &seen) }) }) {
			return
		}
	}
	t.Logf("%d schedules from seed %d: %+v", *schedules, seed, seen)
	if *schedules > 50 && min(seen.Fills, seen.NotProcessed, seen.Resent, seen.Resets, seen.Takeovers, seen.Snapshots, seen.Refusals, seen.MassCanceled, seen.Copies) == 0 {
		t.Error("the schedules left something untried")
	}
}

// coverage counts what the schedules made happen.
type coverage struct{ Fills, NotProcessed, Resent, Resets, Takeovers, Snapshots, Refusals, MassCanceled, Copies int }

// world is one schedule's cluster.
type world struct {
	*testing.T
	random  *rand.Rand
	log     *simlog.Log
	running sync.WaitGroup

	mu    sync.Mutex
	nodes [2 + 2*shards]*node // two gateways, then the engines
}

// node is one life of a process.
type node struct {
	ctx    context.Context //nolint:containedctx // it is the process
	kill   context.CancelFunc
	link   *simlog.Link
	keeper *session.Keeper // once a gateway has opened
	engine *standby.Engine // once an engine has
}

func run(t *testing.T, seed uint64, seen *coverage) {
	w := &world{T: t, random: rand.New(rand.NewPCG(seed, 1)), log: simlog.New()}
	for i := range w.nodes {
		w.start(i)
	}
	members := make([]*member, len(sessions))
	var trading sync.WaitGroup
	for i := range members {
		members[i] = newMember(w, sessions[i], w.random.Uint64())
		trading.Go(members[i].run)
	}
	for range faults {
		time.Sleep(time.Duration(w.random.IntN(200)) * time.Millisecond)
		if w.fault(); w.random.IntN(faults) == 0 {
			w.audit()
		}
	}
	for _, n := range w.nodes {
		n.link.Pause(false)
	}
	for _, m := range members {
		m.settling.Store(true)
	}
	time.Sleep(8 * time.Second)
	for _, n := range w.nodes { // first, so that no order is canceled when its member leaves
		n.kill()
	}
	for _, m := range members {
		m.done.Store(true)
	}
	trading.Wait()
	w.running.Wait()
	w.check(members, seen)
	w.audit()
}

func (w *world) fault() {
	i := w.random.IntN(len(w.nodes))
	n := w.node(i)
	switch w.random.IntN(13) {
	case 12: // a whole shard, for long enough that gateways stop waiting for it
		w.node(2 + i%shards).link.Pause(true)
		w.node(2 + shards + i%shards).link.Pause(true)
		time.Sleep(1500 * time.Millisecond)
	case 0, 1, 2, 3:
		n.kill()
		w.start(i)
	case 4, 5:
		n.link.Pause(true)
	case 6, 7:
		if n.engine != nil {
			w.running.Go(func() { _ = n.engine.TakeOver(n.ctx) })
		} else if n.keeper != nil { // as if it thought that every other gateway had gone
			w.running.Go(func() { _ = n.keeper.OwnAll(n.ctx, nil) })
		}
	default:
		for j := range w.nodes {
			w.node(j).link.Pause(false)
		}
	}
}

func (w *world) node(i int) node {
	w.mu.Lock()
	defer w.mu.Unlock()
	return *w.nodes[i]
}

func (w *world) start(i int) {
	n := &node{link: w.log.FlakyLink(w.random.Uint64())}
	n.ctx, n.kill = context.WithCancel(w.Context())
	w.mu.Lock()
	w.nodes[i] = n
	w.mu.Unlock()
	w.running.Go(func() {
		if err := w.live(n, i); n.ctx.Err() == nil {
			w.Errorf("breach: node %d stopped: %v", i, err)
		}
		n.link.Wait()
	})
}

func (w *world) live(n *node, i int) error {
	log := sequencer.Patient(n.link, quiet)
	if i >= 2 {
		engine, err := standby.Open(n.ctx, standby.Options{Shard: i % shards, Log: log, Epochs: n.link, SnapshotEvery: 300, Logger: quiet})
		if err != nil {
			return err
		}
		w.mu.Lock()
		n.engine = engine
		w.mu.Unlock()
		return engine.Run(n.ctx)
	}
	keeper, err := session.Open(n.ctx, session.Options{Shards: shards, Log: log, Epochs: n.link, CheckpointEvery: 600, Logger: quiet})
	if err != nil {
		return err
	}
	keeper.List(instruments)
	keeper.Copy(sessions)
	w.mu.Lock()
	n.keeper = keeper
	w.mu.Unlock()
	return keeper.Run(n.ctx)
}
