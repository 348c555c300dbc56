package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"fixvenue/internal/bench"
	"fixvenue/internal/child"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
)

// The namespace is ours alone, so the port can be fixed.
const baselinePort = "7001"

var venues int // that have been started

func inWorkDir(name string) string { return filepath.Join(*workDir, name) }

// onVenue is a trial on a new venue. The connections that use makes end with it.
func onVenue(market bench.Market, use func(context.Context, *bench.Venue) (figures, error)) trial {
	return func(ctx context.Context) (f figures, err error) {
		venues++
		m, dir := market, inWorkDir("venue")
		if m.Services != nil {
			m.CompID = fmt.Sprint("VENUE", venues)
			defer func() { err = errors.Join(err, m.Services.Kafka.Forget(ctx, "fixvenue."+m.CompID)) }()
		}
		if *profiles != "" {
			file, err := filepath.Abs(filepath.Join(*profiles, fmt.Sprintf("%s-%d.prof", running, venues)))
			if err = errors.Join(err, os.MkdirAll(*profiles, 0o700)); err != nil {
				return nil, err
			}
			m.Env = []string{"FIXVENUE_CPU_PROFILE=" + file}
			fmt.Println("  profile:", file)
		}
		syscall.Sync() // or the disk would still be busy with the last run's files
		v, err := m.Start(ctx, sandbox.Binary(inWorkDir("fixvenue")), dir)
		if err != nil {
			return nil, errors.Join(err, os.RemoveAll(dir))
		}
		using, hangUp := context.WithCancel(ctx)
		f, err = use(using, v)
		if hangUp(); *profiles != "" {
			return f, errors.Join(err, v.Cluster.Stop(ctx), v.Cluster.Close(), os.RemoveAll(dir))
		}
		return f, errors.Join(err, v.Close(), os.RemoveAll(dir))
	}
}

// loaded is a trial of one load on a new venue.
func loaded(m bench.Market, l bench.Load) trial {
	return onVenue(m, func(ctx context.Context, v *bench.Venue) (figures, error) { return drive(ctx, l, v.Members) })
}

func drive(ctx context.Context, l bench.Load, members []trader.Config) (figures, error) {
	point, err := l.Run(ctx, members...)
	return figuresOf(point), err
}

// loadedAlike is loaded, by whichever generator the baselines get.
func loadedAlike(m bench.Market, l bench.Load) trial {
	return onVenue(m, func(ctx context.Context, v *bench.Venue) (figures, error) { return driveWith(ctx, l, v.Members) })
}

// driveWith runs the load through the -driver program, if there is one, which prints name=value pairs.
func driveWith(ctx context.Context, l bench.Load, members []trader.Config) (figures, error) {
	if *external == "" {
		return drive(ctx, l, members)
	}
	var symbols []string
	for _, m := range members {
		symbols = append(symbols, m.Instruments[0].Symbol)
	}
	out, err := exec.CommandContext(ctx, *external, "-addr", members[0].Gateways[0], "-target", members[0].VenueCompID, "-symbols", strings.Join(symbols, ","),
		"-timeout", "10m", "-sessions", strconv.Itoa(len(members)), "-n", strconv.Itoa(l.Requests/len(members)), "-window", strconv.Itoa(l.Window)).CombinedOutput()
	values := map[string]float64{}
	for pair := range strings.FieldsSeq(string(out)) {
		name, value, _ := strings.Cut(pair, "=")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	if err != nil || values["per_second"] == 0 {
		return nil, fmt.Errorf("%s gave no per_second: %v: %s", *external, err, out) //nolint:errorlint // it may be nil
	}
	return figures{values["per_second"], values["p50_us"], values["p99_us"] / 1000, values["max_us"] / 1000}, nil
}

func buildBaseline(ctx context.Context) error {
	if _, err := os.Stat(inWorkDir("baseline")); err == nil {
		return nil
	}
	return child.Command{Name: "building the baseline with g++ and libquickfix-dev", Args: []string{
		"g++", "-std=c++14", "-O2", "-w", "test/bench/baseline/acceptor.cpp", "-o", inWorkDir("baseline"), "-lquickfix", "-lpthread",
	}}.Run(ctx)
}

func javaClassPath(ctx context.Context) (string, error) {
	pom, err := os.ReadFile("test/engines/testdata/pom.xml")
	if err != nil {
		return "", err
	}
	return services.ClassPath(ctx, "QuickFIXJ", pom)
}

func fetchJava(ctx context.Context) error {
	_, err := javaClassPath(ctx)
	return err
}

// cpp is the C++ baseline. Given a folder, it keeps a file store and a log there.
func cpp(folder ...string) []string {
	return append([]string{inWorkDir("baseline"), baselinePort}, folder...)
}

// onBaseline is a trial of loads on a new baseline. All but the last only warm it up.
func onBaseline(args []string, sessions int, loads ...bench.Load) trial {
	return func(ctx context.Context) (f figures, err error) {
		const address = "127.0.0.1:" + baselinePort
		syscall.Sync()
		p, err := child.Command{Name: "the baseline", Args: args}.Start()
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, p.Kill(), os.RemoveAll(inWorkDir("store"))) }()
		err = p.Await(ctx, func(ctx context.Context) error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
			if err == nil {
				err = conn.Close()
			}
			return err
		})
		for i := 0; i < len(loads) && err == nil; i++ {
			time.Sleep(500 * time.Millisecond) // it refuses a logon until it has seen the last connection end
			f, err = driveWith(ctx, loads[i], bench.Market{Sessions: sessions}.Members(address))
		}
		return f, err
	}
}
