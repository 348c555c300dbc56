package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/internal/drill"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/services"
)

// drillFlags is the command line of a drill.
type drillFlags struct {
	drill.Drill
	list, embedded, strict bool
	report                 string
	live                   liveFlags
}

func drillCommand() *cobra.Command {
	var f drillFlags
	cmd := &cobra.Command{
		Use:   "drill [SCENARIO...]",
		Short: "Break a venue while FIX clients trade, and report what they saw",
		Long: `Run the named scenarios, or all of them, and write a JSON and an HTML report. A breach of a promise makes the
exit status 1. A time that misses its target does so only with --strict.

By default the drill starts and breaks a disposable cluster on loopback, which needs Java and Maven. With --embedded
it drills a disposable ` + "`up`" + `, and needs nothing. With --live it trades a test symbol on the venue in --config, and
only rotates that symbol's shard, or watches. It never signals a process that it did not start.`,
		Example: `  fixvenue drill --list
  fixvenue drill --embedded
  fixvenue drill engine-kill gateway-kill --rate 10000
  fixvenue drill soak --for 20m
  fixvenue drill --live --config venue.yaml --session TEST1,TEST2 --symbol ZTEST rotation
  fixvenue drill --live --config venue.yaml --session TEST1,TEST2 --symbol ZTEST watch --for 2m`,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.BoolVar(&f.list, "list", false, "list the scenarios")
	set.BoolVar(&f.embedded, "embedded", false, "drill one process with the embedded log and etcd")
	set.IntVar(&f.Rate, "rate", 0, "`requests` a second, from all the clients together (default: 1000, or 20 with --live)")
	set.DurationVar(&f.Hold, "hold", 2*time.Second, "how long to trade before, between and after faults")
	set.DurationVar(&f.WarmUp, "warm-up", 5*time.Second, "how long to trade on a new Kafka before the first scenario")
	set.DurationVar(&f.For, "for", 0, "how long to soak or to watch (default: 20m, or 1m with --live)")
	set.Uint64Var(&f.Seed, "seed", 0, "`number` that chooses the requests and the soak's faults (default: a random one)")
	set.BoolVar(&f.strict, "strict", false, "fail if a time misses its target")
	set.StringVar(&f.report, "report", "", "write `name`.json and name.html (default: drill-DATE-TIME)")
	set.BoolVar(&f.Secure, "secure", false, "give the disposable venue TLS and passwords on FIX, Kafka and etcd")
	set.IntVar(&f.Orders, "orders", 1_000_000, "resting `orders` for cold-start, which writes ten times as many commands")
	set.StringVar(&f.Dir, "dir", "", "keep the disposable venue's files and logs in this new `folder`")
	f.live.addTo(cmd)
	set.DurationVar(&f.live.heartbeat, "heartbeat", f.live.heartbeat, "live: HeartBtInt; a gateway that is silent for two is given up")
	for _, disposable := range []string{"embedded", "secure", "orders", "dir"} {
		cmd.MarkFlagsMutuallyExclusive("live", disposable)
	}
	return cmd
}

func (f *drillFlags) run(cmd *cobra.Command, names []string) error {
	f.Stage, f.Progress = drill.Cluster, cmd.OutOrStdout()
	if f.embedded {
		f.Stage = drill.Embedded
	} else if f.live.on {
		f.Stage, f.Rate, f.For = drill.Live, cmp.Or(f.Rate, 20), cmp.Or(f.For, time.Minute)
	}
	if f.list {
		return listScenarios(f.Progress, f.Stage)
	}
	scenarios, err := f.Stage.Scenarios(names...)
	if err = cmp.Or(err, f.check(slices.Contains(names, drill.Soak)), f.live.check(cmd)); err != nil {
		return err
	}
	discard := func() {}
	if f.live.on {
		f.Venue, f.Traders, err = f.live.load(cmd)
	} else {
		f.Binary, f.Dir, discard, err = workplace(f.Dir)
	}
	if err != nil {
		return err
	}
	defer discard()
	evidence, err := f.Run(cmd.Context(), scenarios)
	if errors.Is(err, services.ErrToolMissing) {
		return fmt.Errorf("%w; `fixvenue drill --embedded` needs neither", err)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("the drill was interrupted")
	}
	if len(evidence.Results) == 0 {
		return err
	}
	evidence.Finish(err)
	return errors.Join(err, f.conclude(evidence))
}

func (f *drillFlags) check(soaks bool) error {
	if f.Seed = cmp.Or(f.Seed, uint64(rand.Uint32())); soaks {
		f.For = cmp.Or(f.For, 20*time.Minute)
	}
	f.Rate, f.report = cmp.Or(f.Rate, 1000), cmp.Or(f.report, "drill-"+time.Now().Format("20060102-150405"))
	if _, err := os.Stat(filepath.Dir(f.report)); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	switch {
	case f.Rate < 1 || f.Rate > 100_000:
		return fmt.Errorf("--rate %d: give from 1 to 100000 requests a second", f.Rate)
	case f.Orders < 1 || f.Orders > 4_000_000:
		return fmt.Errorf("--orders %d: give from 1 to 4000000", f.Orders)
	case f.For < 0:
		return fmt.Errorf("--for %s: give a time such as 20m", f.For)
	case soaks && float64(f.Rate)*f.For.Seconds() > drill.MaxSoakRequests:
		return fmt.Errorf("--for %s at --rate %d: the checker keeps every request in memory, and takes up to %d; lower one of them", f.For, f.Rate, drill.MaxSoakRequests)
	case f.Hold < 0:
		return fmt.Errorf("--hold %s: give a time such as 2s", f.Hold)
	}
	return nil
}

func (f *drillFlags) conclude(evidence *report.Report) error {
	var table strings.Builder
	printRow(&table)
	printRow(&table, "SCENARIO", "VERDICT", "REQUESTS", "LOST", "TIME", "MEASURED AS", "TARGET", "SILENCE BEFORE")
	for _, r := range evidence.Results {
		printRow(&table, r.Name, string(r.Verdict()), fmt.Sprint(r.Requests), fmt.Sprint(r.Lost), r.Time.Took.String(), r.Time.What, r.Time.Verdict(), r.Before.String())
	}
	if err := errors.Join(printTable(f.Progress, table.String()), evidence.Write(f.report)); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(f.Progress, "\nThe report is in %s.html and %[1]s.json\n", f.report)
	switch {
	case evidence.Stopped != "":
	case !evidence.Passed:
		return errors.New("the drill failed")
	case f.strict && !evidence.TargetsMet:
		return errors.New("the drill missed a time target")
	}
	return nil
}

func listScenarios(out io.Writer, stage drill.Stage) error {
	var table strings.Builder
	printRow(&table, "SCENARIO", "EVENT", "TARGET", "MEMBERS SEE")
	for _, s := range stage.All() {
		var target string
		if s.Target > 0 {
			target = report.In(s.Target).String()
		}
		printRow(&table, s.Name, s.Event, target, string(s.Members))
	}
	return printTable(out, table.String())
}
