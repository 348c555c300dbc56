package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/report"
	"fixvenue/spec/fix"
)

// benchFlags is the command line of a capacity test.
type benchFlags struct {
	bench.Test
	market    bench.Market
	goal      time.Duration
	dir, plot string
	json      bool
	live      liveFlags
}

func benchCommand() *cobra.Command {
	f := benchFlags{market: bench.Market{Dialect: fix.FIX44}}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure capacity through FIX, and suggest limits",
		Long: `Find the peak rate in a closed loop, offer fixed shares of it, plot latency against load, and suggest throttle
limits that leave 30 to 50% spare. FIX sessions send orders, cancels and replaces, and some orders trade.

By default it starts a disposable venue on loopback, with fsync, the journal, throttles and a standby on, and deletes it
afterwards. Only with --live does it trade on the venue in --config, whose records keep every order.`,
		Example: `  fixvenue bench --dir /var/lib/fixvenue
  fixvenue bench --sessions 100 --tls --json
  fixvenue bench --rate 20000,40000 --for 1m
  fixvenue bench --closed-loop --sessions 1 --window 1
  fixvenue bench --live --config staging.yaml --session TEST1,TEST2 --symbol ZTEST`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.live.addTo(cmd)
	set := cmd.Flags()
	set.IntVar(&f.market.Sessions, "sessions", 4, "how many FIX sessions")
	set.IntVar(&f.market.Symbols, "symbols", 0, "how many instruments (default: one for each session)")
	set.IntVar(&f.market.Shards, "shards", 1, "how many matching engines")
	set.BoolVar(&f.market.Secure, "tls", false, "connect with TLS")
	set.StringVar(&f.dir, "dir", ".", "a `folder` on the disk to be measured, for the disposable venue's files")
	set.IntSliceVar(&f.Rates, "rate", nil, "offer only these `rates`, in requests a second from all sessions together")
	set.BoolVar(&f.ClosedLoop, "closed-loop", false, "find only the peak")
	set.IntVar(&f.Window, "window", 256, "unanswered `requests` allowed to each session")
	set.DurationVar(&f.Each, "for", 5*time.Second, "how long each load lasts")
	set.DurationVar(&f.goal, "p99", 10*time.Millisecond, "the latency that the suggested limits should keep to")
	set.StringVar(&f.plot, "plot", "", "the SVG `file` for latency against load (default: bench-DATE-TIME.svg)")
	set.BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("rate", "closed-loop")
	cmd.MarkFlagsMutuallyExclusive("plot", "closed-loop")
	for _, disposable := range []string{"sessions", "symbols", "shards", "tls", "dir"} {
		cmd.MarkFlagsMutuallyExclusive("live", disposable)
	}
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, _ []string) error {
	if err := cmp.Or(f.live.check(cmd), f.check()); err != nil {
		return err
	}
	f.Goal, f.Progress = report.In(f.goal), f.printer(cmd)
	capacity, err := f.measure(cmd)
	switch {
	case cmd.Context().Err() != nil:
		return errors.New("the test was interrupted")
	case errors.Is(err, bench.ErrThrottled):
		return fmt.Errorf("%w; raise that limit with `fixvenue limits set`, or give a lower --rate", err)
	case err != nil:
		return err
	}
	return f.conclude(cmd.OutOrStdout(), capacity)
}

func (f *benchFlags) check() error {
	f.plot = cmp.Or(f.plot, "bench-"+time.Now().Format("20060102-150405")+".svg")
	if _, err := os.Stat(filepath.Dir(f.plot)); err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	m := f.market
	if f.live.on {
		m.Sessions = len(f.live.sessions)
	}
	switch {
	case m.Sessions < 1 || m.Sessions > 1000:
		return fmt.Errorf("--sessions %d: give from 1 to 1000", m.Sessions)
	case m.Symbols < 0 || m.Symbols > 50_000:
		return fmt.Errorf("--symbols %d: give from 1 to 50000", m.Symbols)
	case m.Shards < 1 || m.Shards > min(256, cmp.Or(m.Symbols, m.Sessions)):
		return fmt.Errorf("--shards %d: give from 1 to 256, and no more than --symbols", m.Shards)
	case f.Window < 1 || f.Window > 100_000:
		return fmt.Errorf("--window %d: give from 1 to 100000", f.Window)
	case f.Each <= 0 || f.goal <= 0:
		return errors.New("--for and --p99: give times above zero, such as 5s and 10ms")
	case f.Rates != nil && slices.Min(f.Rates) < m.Sessions:
		return fmt.Errorf("--rate %d: give at least one request a second for each of the %d sessions", slices.Min(f.Rates), m.Sessions)
	case f.Rates != nil && float64(slices.Max(f.Rates))*f.Each.Seconds() > bench.MaxRequests:
		return fmt.Errorf("--rate %d --for %s: a load is at most %s requests", slices.Max(f.Rates), f.Each, report.Count(bench.MaxRequests))
	}
	return nil
}

func (f *benchFlags) measure(cmd *cobra.Command) (_ *bench.Capacity, err error) {
	if !f.live.on {
		return f.onDisposable(cmd.Context())
	}
	if _, f.Members, err = f.live.load(cmd); err != nil {
		return nil, err
	}
	return f.Run(cmd.Context())
}

func (f *benchFlags) onDisposable(ctx context.Context) (_ *bench.Capacity, err error) {
	const tmpfs = 0x01021994
	var disk unix.Statfs_t
	if err := unix.Statfs(f.dir, &disk); err != nil {
		return nil, fmt.Errorf("--dir %s: %w", f.dir, err)
	} else if disk.Type == tmpfs {
		return nil, fmt.Errorf("--dir %s is in memory, where fsync costs nothing; name a folder on the disk that the venue will use", f.dir)
	}
	binary, dir, _, err := workplace(filepath.Join(f.dir, fmt.Sprint("fixvenue-bench-", os.Getpid())))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	venue, err := f.market.Start(ctx, binary, dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, venue.Close()) }()
	f.Members = venue.Members
	return f.Run(ctx)
}
