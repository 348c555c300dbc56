//go:build cluster

// Package cluster tests the real binary on real Apache Kafka and etcd.
package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/control"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/sequencer"
	"fixvenue/sequencer/kafkalog"
)

var binary sandbox.Binary

func TestMain(m *testing.M) { sandbox.Main(m, &binary) }

// Kafka takes long to start, so tests share it.
func TestOnOneSecureMemberOfEach(t *testing.T) {
	under := start(t, services.Options{Members: 1, Secure: true})
	for _, test := range []struct {
		name string
		run  func(*testing.T, *services.Services)
	}{
		{"the log", testSecureLog},
		{"etcd wants a password", testEtcdPassword},
		{"up survives kills", testUpSurvivesKills},
		{"status, and a paused target of rotate", testStatusAndRefusal},
		{"one logon at a time", testOneLogon},
		{"cancel on disconnect", testCancelOnDisconnect},
		{"snapshots", testSnapshots},
		{"pinning", testPinning},
		{"a firm's budget", testFirmBudget},
		{"live drills", testLiveDrills},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, under) })
	}
}

func start(t *testing.T, options services.Options) *services.Services {
	t.Helper()
	options.Binary = string(binary)
	under, err := services.Start(t.Context(), t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(under.Stop)
	return under
}

// rig is a running venue.
type rig struct {
	*testing.T
	*sandbox.Cluster
	ctx context.Context //nolint:containedctx // the test's own, with a limit that turns a hang into a message
}

// patient is a HeartBtInt that no test lasts, so that a busy machine causes no message and no disconnect.
const patient = time.Hour

var venues int

func newRig(t *testing.T, options sandbox.Options, nodes []*sandbox.Node) *rig {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	venues++
	options.CompID = fmt.Sprint("VENUE", venues)
	cluster, err := binary.Cluster(t.TempDir(), options, nodes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, n := range nodes {
			if t.Failed() && n.Process != nil {
				t.Logf("%s wrote:\n%s", n.Name, n.Output())
			}
		}
		_ = cluster.Close()
	})
	r := &rig{t, cluster, ctx}
	r.must(r.Revive(ctx))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// launch starts a subcommand on the venue's file.
func (r *rig) launch(args ...string) *sandbox.Process {
	r.Helper()
	p, err := binary.Start(r.Venue, append(args, "--config", r.ConfigFile)...)
	r.must(err)
	r.Cleanup(func() { _ = p.Kill() })
	return p
}

// expect runs a subcommand, which must end with a status and say some things.
func (r *rig) expect(want int, args string, phrases ...string) string {
	r.Helper()
	p := r.launch(strings.Fields(args)...)
	r.must(p.Expect(r.ctx, want, phrases...))
	return p.Output()
}

// await asks for the status until it is as wanted.
func (r *rig) await(wanted func(*control.Status) bool) *control.Status {
	r.Helper()
	for {
		var status control.Status
		r.must(json.Unmarshal([]byte(r.expect(0, "status --json")), &status))
		if wanted(&status) {
			return &status
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// whole waits for two engines that agree, and returns the active one and the standby.
func (r *rig) whole() (active, standby *sandbox.Node) {
	r.Helper()
	e := r.await(func(s *control.Status) bool { return len(s.Problems) == 0 && len(s.Engines) == 2 }).Engines
	if e[1].Role == control.Active {
		return r.Node(e[1].Node), r.Node(e[0].Node)
	}
	return r.Node(e[0].Node), r.Node(e[1].Node)
}

func (r *rig) log() sequencer.Log {
	r.Helper()
	cfg, err := r.Config()
	r.must(err)
	log, err := kafkalog.Open(r.ctx, cfg.Kafka, sequencer.Streams(r.Shards))
	r.must(err)
	r.Cleanup(func() { _ = log.Close() })
	return sequencer.Patient(log, slog.Default())
}

// audit ends the trading, and checks the promises from what the traders saw.
func (r *rig) audit(crowd trader.Crowd) []*trader.History {
	r.Helper()
	r.must(crowd.Settle(r.ctx))
	r.must(crowd.Reread(r.ctx))
	histories := crowd.Stop(r.ctx)
	differences, err := checker.Replay(r.ctx, r.log(), r.Shards, histories)
	r.report(append(checker.Check(histories), differences...))
	r.must(err)
	return histories
}

func (r *rig) report(breaches []checker.Breach) {
	r.Helper()
	for _, breach := range breaches {
		r.Error(breach)
	}
}
