package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/report"
)

// printer prints each load as it ends: beside JSON, to standard error.
func (f *benchFlags) printer(cmd *cobra.Command) func(report.Point) {
	const row = "%11s %11s %9s %9s %9s %9s\n"
	out := cmd.OutOrStdout()
	if f.json {
		out = cmd.ErrOrStderr()
	}
	head := sync.OnceFunc(func() { _, _ = fmt.Fprintf(out, row, "OFFERED/S", "ANSWERED/S", "MEDIAN", "P99", "P99.9", "MAX") })
	return func(p report.Point) {
		head()
		offered := "closed loop"
		if p.Offered > 0 {
			offered = report.Count(p.Offered)
		}
		_, _ = fmt.Fprintf(out, row, offered, report.Count(p.Answered), p.Median, p.P99, p.P999, p.Max)
	}
}

func (f *benchFlags) conclude(out io.Writer, c *bench.Capacity) error {
	var (
		text  bytes.Buffer
		err   error
		curve = report.Curve{Points: c.Loads, Caption: fmt.Sprintf("%s, driven from %s, %s", countOf(c.Sessions, "session"), c.Machine.CPU, countOf(c.Machine.Cores, "core"))}
	)
	if p := c.Plan; p != nil {
		curve.Peak, curve.Plan = c.Peak.Answered, p.Rate
		fmt.Fprintf(&text, "\nPlan for %s requests a second, which leaves %d%% of the peak spare. At that load p99 was %s.\n", report.Count(p.Rate), p.Spare, p.P99)
		if !p.GoalMet {
			fmt.Fprintf(&text, "That misses the goal of %s. To keep to it, choose a lower load from the table, and scale these limits down.\n", p.Goal)
		}
		fmt.Fprintf(&text, "\nfix:\n  limits: {requests: %s}   # divide it among the gateways\n", p.Gateway)
		fmt.Fprintf(&text, "sessions:   # for each of %d\n  - throttle: {orders: %s, cancels: %s}\n", c.Sessions, p.Orders, p.Cancels)
	}
	if len(c.Loads) > 0 {
		var svg bytes.Buffer
		if err = cmp.Or(curve.WriteSVG(&svg), os.WriteFile(f.plot, svg.Bytes(), 0o644)); err == nil {
			fmt.Fprintf(&text, "\nThe plot is in %s\n", f.plot)
		}
	}
	if f.json {
		return cmp.Or(printJSON(out, c), err)
	}
	_, printErr := text.WriteTo(out)
	return cmp.Or(printErr, err)
}
