package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"

	"fixvenue/internal/bench"
	"fixvenue/internal/sandbox"
	"fixvenue/spec/fix"
)

var four, one = bench.Market{Sessions: 4}, bench.Market{Sessions: 1}

func flatOut(requests int) bench.Load {
	return bench.Load{Flow: bench.Plain, Requests: scaled(requests), Window: 256}
}

func firstRow() bench.Load { return flatOut(1_000_000) }

func oneAtATime() bench.Load { return bench.Load{Flow: bench.Plain, Requests: scaled(5000), Window: 1} }

func measureSpeed(ctx context.Context) error {
	f, err := compare(ctx, loadedAlike(four, firstRow()), onBaseline(cpp(), 4, firstRow()),
		loadedAlike(one, flatOut(500_000)), onBaseline(cpp(), 1, flatOut(500_000)))
	if err == nil {
		row{name: "4 sessions flat out, requests/s", figure: f[0][perSecond], beside: f[1][perSecond], against: "QuickFIX C++, keeping nothing", least: 2}.print()
		row{name: "1 session flat out, requests/s", figure: f[2][perSecond], beside: f[3][perSecond], against: "the same"}.print()
	}
	return err
}

// measureJava gives the JVM, but not the venue, half a million requests to warm up on.
func measureJava(ctx context.Context) error {
	classPath, err := javaClassPath(ctx)
	if err != nil {
		return err
	}
	java := []string{"java", "-Xms1g", "-Xmx1g", "-XX:+UseParallelGC", "-cp", classPath, "test/bench/baseline/Acceptor.java", baselinePort}
	f, err := compare(ctx, loadedAlike(four, firstRow()), onBaseline(java, 4, flatOut(500_000), firstRow()))
	if err == nil {
		row{name: "4 sessions flat out, requests/s", figure: f[0][perSecond], beside: f[1][perSecond], against: "QuickFIX/J, warm, keeping nothing"}.print()
	}
	return err
}

func measureSingle(ctx context.Context) error {
	f, err := compare(ctx, loadedAlike(one, oneAtATime()), onBaseline(cpp(), 1, oneAtATime()), bareSync)
	if err == nil {
		trip, sync := f[1][medianMicros], f[2][0]
		row{name: "a bare write and fdatasync, median µs", figure: sync}.print()
		row{name: "one request at a time on QuickFIX C++, median µs", figure: trip}.print()
		row{name: "one request at a time, median µs", figure: f[0][medianMicros], beside: sync + trip, against: "the sum of those", most: 2}.print()
	}
	return err
}

// bareSync times making a small write durable in a preallocated file.
func bareSync(context.Context) (figures, error) {
	file, err := os.Create(inWorkDir("sync"))
	if err != nil {
		return nil, err
	}
	data, f := make([]byte, 1000), figures(nil)
	if err = fileutil.Preallocate(file, 1<<26, true); err == nil {
		f, err = timeEach(scaled(2000), func() error {
			_, err := file.Write(data)
			return errors.Join(err, fileutil.Fdatasync(file))
		})
	}
	return f, errors.Join(err, file.Close())
}

// timeEach returns the median of n calls, in µs.
func timeEach(n int, call func() error) (_ figures, err error) {
	times := make([]float64, n)
	for i := 0; i < n && err == nil; i++ {
		start := time.Now()
		err = call()
		times[i] = 1e6 * time.Since(start).Seconds()
	}
	return figures{median(times)}, err
}

func measureHalf(ctx context.Context) error { return atHalf(ctx, four, 4) }

// atHalf finds a venue's peak, and then offers it half of that for as long as some snapshots and checkpoints take to fall due.
func atHalf(ctx context.Context, m bench.Market, snapshots int) error {
	m.SnapshotEvery = max(scaled(500_000), 1000)
	half := bench.Load{Flow: bench.Plain, Requests: snapshots * m.SnapshotEvery, Window: 256}
	f, err := compare(ctx, onVenue(m, func(ctx context.Context, v *bench.Venue) (figures, error) {
		peak, err := drive(ctx, flatOut(750_000), v.Members)
		if err != nil {
			return nil, err
		}
		half.Rate = int(peak[perSecond] / 2)
		f, err := drive(ctx, half, v.Members)
		return append(f, peak[perSecond]), err
	}))
	if err == nil {
		row{name: fmt.Sprintf("half the peak, through %d snapshots, requests/s", snapshots), figure: f[0][perSecond], beside: f[0][loadFigures], against: "the peak"}.print()
		row{name: "  median, µs", figure: f[0][medianMicros]}.print()
		row{name: "  p99, ms", figure: f[0][p99Millis], most: 10}.print()
		row{name: "  slowest, ms", figure: f[0][maxMillis]}.print()
	}
	return err
}

func measureVariants(ctx context.Context) error {
	const parties = "453=3\x01448=ACME\x01447=D\x01452=1\x01448=TRADER7\x01447=D\x01452=12\x01448=CLIENT42\x01447=D\x01452=3\x01"
	type variant struct {
		name   string
		market bench.Market
		extra  string
	}
	variants := slices.DeleteFunc([]variant{
		{"1 session", one, ""},
		{"500 sessions", bench.Market{Sessions: 500}, ""},
		{"TLS", bench.Market{Sessions: 4, Options: sandbox.Options{Secure: true}}, ""},
		{"FIX 5.0 SP2 with three Parties", bench.Market{Sessions: 4, Dialect: fix.FIX50SP2}, parties},
		{"5,000 symbols", bench.Market{Sessions: 4, Symbols: 5000}, ""},
		{"4 shards, each session on all", bench.Market{Sessions: 4, Symbols: 16, Options: sandbox.Options{Shards: 4}}, ""},
	}, func(v variant) bool { return !strings.Contains(v.name, *match) })
	trials := []trial{loaded(four, firstRow())}
	for _, v := range variants {
		load := firstRow()
		load.Extra = v.extra
		trials = append(trials, loaded(v.market, load))
	}
	f, err := compare(ctx, trials...)
	for i := 1; i < len(f); i++ {
		row{name: variants[i-1].name + ", requests/s", figure: f[i][perSecond], beside: f[0][perSecond], against: "4 sessions flat out", least: 0.6}.print()
	}
	return err
}
