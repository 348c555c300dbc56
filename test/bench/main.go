// Command bench measures the venue beside a QuickFIX C++ acceptor that keeps nothing, in one run and under one load.
// The venue has fsync, the journal and its standby on. Run it from the repository's root, on an idle machine.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"fixvenue/internal/sandbox"
)

var (
	rounds   = flag.Int("rounds", 3, "how many times to measure each; the median is reported")
	only     = flag.String("only", "speed,memory,neighbour,subscribers,mass", "the parts to run")
	external = flag.String("driver", "", "a load generator to use in place of the built-in one; see driveWith")
	isolated = flag.String("isolated", "", "(internal) the folder of built programs, once inside the network namespace")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	step := prepare
	if *isolated != "" {
		step = measure
	}
	err := step(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// prepare builds both programs, and runs this one again in a network namespace, since the baseline listens everywhere.
// The folder is in the repository because a temporary one may be in memory, where fsync is free.
func prepare(ctx context.Context) error {
	dir, err := filepath.Abs(".cache/bench")
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if _, err := sandbox.Build(ctx, dir); err != nil {
		return err
	}
	if err := show(exec.CommandContext(ctx, "g++", "-std=c++14", "-O2", "-w", "test/bench/baseline/acceptor.cpp", "-o", dir+"/baseline", "-lquickfix", "-lpthread")); err != nil {
		return fmt.Errorf("building the baseline, which needs g++ and libquickfix-dev: %w", err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return show(exec.CommandContext(ctx, "unshare", slices.Concat(
		[]string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", self, "-isolated", dir}, os.Args[1:])...))
}

func show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func measure(ctx context.Context) error {
	parts := map[string]func(context.Context) error{
		"speed": measureSpeed, "memory": measureMemory, "neighbour": measureNeighbour, "subscribers": measureSubscribers, "mass": measureMassCancel,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("-only: there is no part named %q", name)
		}
		if err := parts[name](ctx); err != nil {
			return err
		}
	}
	return nil
}

func measureSpeed(ctx context.Context) error {
	fmt.Printf("%-34s %12s %12s %7s\n", fmt.Sprintf("median of %d", *rounds), "baseline", "fixvenue", "ratio")
	for _, row := range []struct {
		name   string
		load   load
		figure func(result) float64
	}{
		{"4 sessions flat out, requests/s", load{sessions: 4, requests: 250_000, window: 256}, func(r result) float64 { return r.perSecond }},
		{"1 session flat out, requests/s", load{sessions: 1, requests: 500_000, window: 256}, func(r result) float64 { return r.perSecond }},
		{"one at a time, median µs", load{sessions: 1, requests: 5000, window: 1}, func(r result) float64 { return float64(r.p50.Microseconds()) }},
	} {
		var figures [2][]float64
		for range *rounds {
			for i, start := range []func(context.Context) (*server, error){startBaseline, startVenue} {
				r, _, err := once(ctx, start, row.load)
				if err != nil {
					return err
				}
				figures[i] = append(figures[i], row.figure(r))
			}
		}
		baseline, venue := median(figures[0]), median(figures[1])
		fmt.Printf("%-34s %12.0f %12.0f %7.2f\n", row.name, baseline, venue, venue/baseline)
	}
	sync, err := bareSync()
	if err != nil {
		return err
	}
	fmt.Printf("a bare write and fdatasync takes %d µs\n", sync.Microseconds())
	return nil
}

func measureMemory(ctx context.Context) error {
	r, peak, err := once(ctx, startVenue, load{sessions: 4, requests: 2_500_000, window: 256})
	if err == nil {
		fmt.Printf("10 million requests: %.0f/s, p99 %s, peak memory %d MiB\n", r.perSecond, r.p99.Round(100*time.Microsecond), peak>>20)
	}
	return err
}

// once drives a new server, and also returns its peak resident memory.
func once(ctx context.Context, start func(context.Context) (*server, error), l load) (r result, peak int64, err error) {
	s, err := start(ctx)
	if err != nil {
		return r, 0, err
	}
	if *external == "" {
		r, err = l.drive(ctx, fixAddress)
	} else {
		r, err = l.driveWith(ctx, *external)
	}
	return r, s.stop(), err
}

// driveWith runs the load through another program, which prints name=value pairs.
func (l load) driveWith(ctx context.Context, program string) (result, error) {
	out, err := exec.CommandContext(ctx, program, "-addr", fixAddress, "-symbols", strings.Join(symbols, ","), "-timeout", runLimit.String(),
		"-sessions", strconv.Itoa(l.sessions), "-n", strconv.Itoa(l.requests), "-window", strconv.Itoa(l.window)).CombinedOutput()
	values := map[string]float64{}
	for pair := range strings.FieldsSeq(string(out)) {
		name, value, _ := strings.Cut(pair, "=")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	if err != nil || values["per_second"] == 0 {
		return result{}, fmt.Errorf("%s gave no per_second: %v: %s", program, err, out) //nolint:errorlint // it may be nil
	}
	return result{values["per_second"], time.Duration(values["p50_us"]) * time.Microsecond, time.Duration(values["p99_us"]) * time.Microsecond}, nil
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
