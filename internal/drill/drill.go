// Package drill breaks a venue while FIX traders trade on it, and judges it by what they saw. It breaks only a
// disposable venue of its own processes; on a live one it rotates, or watches.
package drill

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"fixvenue/config"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/internal/wake"
)

// Drill is how scenarios are run.
type Drill struct {
	Stage    Stage
	Rate     int           // requests a second, from all the traders together
	Hold     time.Duration // how long they trade before, between and after faults
	Seed     uint64        // of the traders' requests and the soak's faults
	For      time.Duration // how long to watch, or to soak
	Progress io.Writer

	// For a disposable venue.
	Binary sandbox.Binary
	Dir    string
	Secure bool
	WarmUp time.Duration // of trading before the first scenario, since a new Java process is slow
	Orders int           // resting, for the cold start; the history is ten times as many commands

	// For a live one.
	Venue   *config.Venue
	Traders []trader.Config // who they are, where they connect, and the test symbol

	services *services.Services
	// doctor, if set, alters the histories before they are judged. It is how tests show that a drill can fail.
	doctor func([]*trader.History)
}

// clusterSize is the number of brokers, and of etcd members.
const clusterSize = 3

var quiet = slog.New(slog.DiscardHandler)

// Run runs scenarios in turn, each on a new venue unless the stage is live. A breach is in the report, and is no error.
// If it stops early, the report has the scenarios that were finished.
func (d *Drill) Run(ctx context.Context, scenarios []Scenario) (*report.Report, error) {
	all := report.New(d.settings())
	if d.Stage == Cluster {
		d.say("Starting %d Kafka brokers and %[1]d etcd members in %s", clusterSize, d.Dir)
		var err error
		if d.services, err = services.Start(ctx, d.Dir, services.Options{Binary: string(d.Binary), Members: clusterSize, Secure: d.Secure}); err != nil {
			return all, err
		}
		defer d.services.Stop()
		if err := d.warmUp(ctx); err != nil {
			return all, fmt.Errorf("warming up: %w", err)
		}
	}
	for i, scenario := range scenarios {
		d.say("\n%s: %s", scenario.Name, scenario.Event)
		r := &run{Drill: d, scenario: scenario}
		result, err := r.play(ctx, i+1)
		if err != nil {
			return all, fmt.Errorf("%s: %w", scenario.Name, err)
		}
		for _, breach := range result.Breaches {
			d.say("  BREACH %s", breach)
		}
		for _, check := range result.Checks {
			if check.Outcome == report.Skipped {
				d.say("  UNCHECKED, since %s: %s", check.Why, check.Claim)
			}
		}
		d.say("  %s: %s; %s", result.Verdict(), result.Time, result.Time.Verdict())
		all.Add(result)
	}
	return all, nil
}

func (d *Drill) warmUp(ctx context.Context) error {
	d.say("Trading for %s to warm up", d.WarmUp)
	r := &run{Drill: d, scenario: Scenario{Name: "warm-up"}}
	discard, err := r.disposable(ctx, 0)
	defer discard()
	if err != nil {
		return err
	}
	crowd := trader.Gather(ctx, r.traders()...)
	defer crowd.Stop(ctx)
	for _, t := range crowd {
		t.Trade()
	}
	return wake.Sleep(ctx, d.WarmUp)
}

func (d *Drill) say(format string, args ...any) { _, _ = fmt.Fprintf(d.Progress, format+"\n", args...) }

func (d *Drill) settings() report.Settings {
	s := report.Settings{Stage: string(d.Stage), Rate: d.Rate, Secure: d.Secure, Log: "embedded", Etcd: "embedded"}
	switch d.Stage {
	case Cluster:
		s.Log = fmt.Sprintf("Apache Kafka %s, %d brokers on this machine", services.KafkaVersion(), clusterSize)
		s.Etcd = fmt.Sprintf("%d members on this machine", clusterSize)
	case Live:
		s.File, s.Secure = d.Venue.Source, d.Traders[0].TLS != nil
		if k := d.Venue.Kafka; k != nil {
			s.Log = fmt.Sprintf("Kafka at %v, %d replicas", k.Brokers, k.Replicas)
		}
		if e := d.Venue.Etcd; e != nil {
			s.Etcd = fmt.Sprintf("at %v", e.Endpoints)
		}
	}
	return s
}

// disposable starts the n'th venue of a drill, and returns how to be rid of it.
func (r *run) disposable(ctx context.Context, n int) (discard func(), err error) {
	nodes := sandbox.Pairs()
	if r.Stage == Embedded {
		nodes = []*sandbox.Node{{Name: "venue", Kind: sandbox.Up}}
	} else if r.scenario.nodes != nil {
		nodes = r.scenario.nodes()
	}
	dir := filepath.Join(r.Dir, fmt.Sprintf("%02d-%s", n, r.scenario.Name))
	options := sandbox.Options{
		CompID: fmt.Sprint("DRILL", n), Shards: r.scenario.shards, SnapshotEvery: r.scenario.snapshotEvery,
		Secure: r.Secure, Services: r.services, Watched: true,
	}
	if r.cluster, err = r.Binary.Cluster(dir, options, nodes); err != nil {
		return func() {}, err
	}
	discard = func() {
		_ = r.cluster.Close()
		_ = os.RemoveAll(r.cluster.DataDir)
		if r.venue != nil && r.services != nil {
			ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
			defer cancel()
			_ = r.services.Kafka.Forget(ctx, r.venue.Kafka.TopicPrefix) // it only saves space
		}
	}
	if r.venue, err = r.cluster.Config(); err != nil {
		return discard, err
	}
	if r.services != nil {
		// A scenario that broke down may have left a member dead.
		err = do(ctx, r, func(ctx context.Context, _ *run) error { return r.services.Revive(ctx) })
	}
	if err != nil {
		return discard, err
	}
	return discard, do(ctx, r, func(ctx context.Context, _ *run) error { return r.cluster.Revive(ctx) })
}
