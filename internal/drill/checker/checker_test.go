package checker_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/venue"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/fix"
)

// TestChecker makes one honest run, and shows that each way of doctoring it is found.
func TestChecker(t *testing.T) {
	histories, watched, log := honestRun(t)
	testServices(t, histories, watched[0], watched[1])
	t.Run("honest", func(t *testing.T) {
		differences, err := checker.Replay(t.Context(), log, 1, histories)
		if breaches := append(checker.Check(histories), differences...); err != nil || len(breaches) > 0 {
			t.Errorf("got %v, %v", breaches, err)
		}
	})
	t.Run("among strangers", func(t *testing.T) {
		instruments := (&sandbox.Venue{Options: sandbox.Options{Shards: 1}}).Instruments()
		breaches, err := checker.ReplayShared(t.Context(), log, instruments, histories[:2])
		if err != nil || len(breaches) > 0 {
			t.Errorf("got %v, %v", breaches, err)
		}
		breaches, err = checker.ReplayShared(t.Context(), log, instruments, doctored(histories, func(f *forgery) { f.first(book.Traded).LastPx++ }))
		must(t, err)
		expect(t, breaches, checker.ReportsDiffer)
		expect(t, breaches, checker.OneSidedTrade)
	})
	for _, c := range doctoredHistories {
		t.Run(c.name, func(t *testing.T) { expect(t, checker.Check(doctored(histories, c.doctor)), c.want) })
	}
	for _, c := range doctoredReplays {
		t.Run(c.name, func(t *testing.T) {
			copied := copyLog(t, log, c.doctorLog)
			breaches, err := checker.Replay(t.Context(), copied, 1, doctored(histories, c.doctor))
			must(t, err)
			expect(t, breaches, c.want)
		})
	}
}

func honestRun(t *testing.T) (histories, watched []*trader.History, _ sequencer.Log) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	files, err := sandbox.New(t.TempDir(), sandbox.Options{SnapshotEvery: 200, Watched: true})
	must(t, err)
	defer func() { must(t, files.Close()) }()
	cfg, err := config.Load(files.ConfigFile)
	must(t, err)
	running, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan error, 1)
	go func() {
		stopped <- (&venue.Venue{Config: cfg, Logger: slog.New(slog.DiscardHandler), Ready: func(_, _ string) {}}).Run(running)
		cancel()
	}()

	configs := files.Traders(1, time.Hour)
	for i := range configs {
		configs[i].Varied = true
	}
	crowd, watchers := trader.Gather(ctx, configs...), trader.Gather(ctx, files.Watchers(time.Hour)...)
	careful := crowd[len(crowd)-1]
	err = errors.Join(watchers.AwaitLogon(ctx), crowd.Trade(ctx, 200), careful.Hop(ctx), crowd.Trade(ctx, 200), crowd.Settle(ctx))
	err = errors.Join(err, crowd.Withdraw(ctx), crowd.Settle(ctx), crowd.Reread(ctx), watchers[1].AwaitCopies(ctx, careful))
	for _, in := range files.Instruments() {
		fixtest.Eventually(t, "market data to show an empty book", func() bool {
			bids, asks := watchers[0].Depth(in.Symbol)
			return len(bids)+len(asks) == 0
		})
	}
	histories, watched = crowd.Stop(ctx), watchers.Stop(ctx)
	stop()
	must(t, errors.Join(err, <-stopped))
	return histories, watched, openLog(t, files.LogDir())
}

func openLog(t *testing.T, dir string) sequencer.Log {
	t.Helper()
	log, err := disklog.Open(dir, sequencer.Streams(1))
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	return log
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, breaches []checker.Breach, want checker.Rule) {
	t.Helper()
	if !slices.ContainsFunc(breaches, func(b checker.Breach) bool { return b.Rule == want }) {
		t.Errorf("got %v, want %s", breaches, want)
	}
}

// forgery is a copy of a history, to be doctored.
type forgery struct{ trader.History }

func forge(h *trader.History) *forgery {
	f := &forgery{*h}
	f.Requests, f.Messages, f.Reports = slices.Clone(f.Requests), slices.Clone(f.Messages), slices.Clone(f.Reports)
	return f
}

// doctored changes the history of the FIX 5.0 trader, whose reports say the most.
func doctored(histories []*trader.History, doctor func(*forgery)) []*trader.History {
	histories = slices.Clone(histories)
	i := slices.IndexFunc(histories, func(h *trader.History) bool { return h.Dialect == fix.FIX50SP2 })
	f := forge(histories[i])
	if doctor != nil {
		doctor(f)
	}
	histories[i] = &f.History
	return histories
}

func (f *forgery) index(kind book.EventKind) int {
	return slices.IndexFunc(f.Reports, func(r trader.Report) bool { return r.Kind == kind })
}

func (f *forgery) first(kind book.EventKind) *trader.Report { return &f.Reports[f.index(kind)] }

func (f *forgery) drop(kind book.EventKind) {
	f.Reports = slices.Delete(f.Reports, f.index(kind), f.index(kind)+1)
}

// echo adds a copy of a report at the end, under a new ExecID.
func (f *forgery) echo(kind book.EventKind) *trader.Report {
	f.Reports = append(f.Reports, *f.first(kind))
	added := &f.Reports[len(f.Reports)-1]
	added.ExecID += book.IDsPerShard / 2
	return added
}

// resent returns the place of the first report in the resend of the whole history.
func (f *forgery) resent() int {
	return slices.IndexFunc(f.Messages, func(m trader.Message) bool { return m.PossDup && m.Report() })
}
