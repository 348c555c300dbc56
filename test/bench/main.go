// Command bench reproduces docs/performance.md. It measures the venue beside acceptors on QuickFIX C++ and QuickFIX/J,
// in one run and under one load. The venue has fsync, the journal, throttles and its standby on. Run it from the
// repository's root, on an idle Linux machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"fixvenue/internal/drill/report"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
)

// part is what -only picks. prepare, if set, builds or fetches what it needs.
type part struct {
	name             string
	prepare, measure func(context.Context) error
}

var parts = []part{
	{"speed", buildBaseline, measureSpeed},
	{"java", fetchJava, measureJava},
	{"single", buildBaseline, measureSingle},
	{"half", nil, measureHalf},
	{"kafka", func(ctx context.Context) error { return errors.Join(buildBaseline(ctx), services.FetchKafka(ctx)) }, measureKafka},
	{"variants", nil, measureVariants},
	{"resend", nil, measureResend},
	{"idle", nil, measureIdle},
	{"memory", nil, measureMemory},
	{"neighbour", nil, measureNeighbour},
	{"subscribers", nil, measureSubscribers},
	{"mass", nil, measureMassCancel},
	{"watched", nil, measureWatched},
	{"shapes", nil, measureShapes},
	{"book", nil, measureBook},
}

var (
	rounds   = flag.Int("rounds", 3, "how many times to measure each; the median is reported")
	match    = flag.String("match", "", "run only the variants and shapes whose names contain this")
	scale    = flag.Float64("scale", 1, "multiplies every count and length of time; the targets are meant for 1")
	profiles = flag.String("profile", "", "write a CPU profile of each venue to this folder")
	external = flag.String("driver", "", "a load generator for the rows beside a baseline, in place of the built-in one; see driveWith")
	workDir  = flag.String("isolated", "", "(internal) the folder of built programs, once inside the network namespace")

	running string // the part
)

func partNames() string {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	return strings.Join(names, ",")
}

func main() {
	only := flag.String("only", partNames(), "the parts to run")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, strings.Split(*only, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	if *rounds < 1 || *scale <= 0 {
		return errors.New("-rounds and -scale must be above zero")
	}
	var chosen []part
	for _, name := range names {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if i < 0 {
			return fmt.Errorf("-only: there is no part named %q; choose from %s", name, partNames())
		}
		chosen = append(chosen, parts[i])
	}
	if *workDir == "" {
		return isolate(ctx, chosen)
	}
	return measure(ctx, chosen)
}

// isolate builds the programs, and runs this one again in a network namespace, since the C++ baseline listens
// everywhere. The folder is in the repository because a temporary one may be in memory, where fsync is free.
func isolate(ctx context.Context, chosen []part) error {
	dir, err := filepath.Abs(fmt.Sprint(".cache/bench-", os.Getpid()))
	self, selfErr := os.Executable()
	if err = errors.Join(err, selfErr, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	*workDir = dir
	_, err = sandbox.Build(ctx, dir)
	for _, p := range chosen {
		if err == nil && p.prepare != nil {
			err = p.prepare(ctx)
		}
	}
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "unshare", slices.Concat(
		[]string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", self, "-isolated", dir}, os.Args[1:])...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// measure goes on after a part that fails. A missed target is a result, and no failure.
func measure(ctx context.Context, chosen []part) error {
	m, start := report.ThisMachine(), time.Now()
	fmt.Printf("%s, %d cores, %s, %s, Go %s. Rounds: %d. Scale: %g.\n", m.CPU, m.Cores, m.Memory, m.System, m.Versions["Go"], *rounds, *scale)
	var failed []string
	for _, p := range chosen {
		running = p.name
		heading(p.name)
		if err := p.measure(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Println("  FAILED:", err)
			failed = append(failed, p.name)
		}
	}
	fmt.Printf("\nTargets: %d met, %d missed, in %s.\n", met, missed, time.Since(start).Round(time.Second))
	if failed != nil {
		return fmt.Errorf("these parts failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

func scaled[T ~int | ~int64](n T) T { return max(1, T(float64(n)**scale)) }
