package main

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

// measureBook runs the packages' own benchmarks of the book and of admission.
func measureBook(ctx context.Context) error {
	var out []byte
	for _, run := range [][2]string{{"./book", "Apply$"}, {"./book", "Snapshot$//freeze|Snapshot$//restore"}, {"./internal/admission", "Admit$"}} {
		text, err := exec.CommandContext(ctx, "go", "test", run[0], "-run", "^$", "-bench", run[1], "-benchmem",
			"-count", strconv.Itoa(*rounds), "-benchtime", scaled(time.Second).String()).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, text)
		}
		out = append(out, text...)
	}
	for _, line := range []struct {
		row
		benchmark, unit string
	}{
		{row{name: "the flow of the first row, commands/s"}, "Apply/round-trips", "commands/s"},
		{row{name: "45% new, 45% cancel, 10% trading, 1,000 orders, commands/s", least: 8.5e6}, "Apply/mixed/live=1000", "commands/s"},
		{row{name: "  allocations a command", none: true}, "Apply/mixed/live=1000", "allocs/op"},
		{row{name: "the same with a million orders, commands/s", least: 3e6}, "Apply/mixed/live=1000000", "commands/s"},
		{row{name: "  allocations a command", none: true}, "Apply/mixed/live=1000000", "allocs/op"},
		{row{name: "freezing a million orders at one price, ns"}, "Snapshot/deep/freeze", "ns/op"},
		{row{name: "  at a million prices, ns"}, "Snapshot/wide/freeze", "ns/op"},
		{row{name: "restoring a million orders at one price, ns"}, "Snapshot/deep/restore", "ns/op"},
		{row{name: "  at a million prices, ns"}, "Snapshot/wide/restore", "ns/op"},
		{row{name: "admitting an order, ns"}, "Admit", "ns/op"},
	} {
		var values []float64
		for _, found := range regexp.MustCompile(`(?m)^Benchmark`+line.benchmark+`(?:-\d+)?\s.*\s([\d.]+) `+line.unit).FindAllSubmatch(out, -1) {
			value, _ := strconv.ParseFloat(string(found[1]), 64) // the pattern has checked it
			values = append(values, value)
		}
		if values == nil {
			return fmt.Errorf("the benchmark %s gave no %s:\n%s", line.benchmark, line.unit, out)
		}
		line.figure = median(values)
		line.print()
	}
	return nil
}
