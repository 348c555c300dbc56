package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"fixvenue/internal/drill/report"
)

// row is a figure, and what it is set beside, if anything.
type row struct {
	name           string
	figure, beside float64
	against        string  // what beside is
	least, most    float64 // the target: for the ratio if there is one, else for the figure
	none           bool    // the target is zero
}

const columns = "%-60s %13s %10s %6s %11s %-6s  %s\n"

var met, missed int

func heading(part string) {
	fmt.Printf("\n"+columns, part, "figure", "beside", "ratio", "target", "", "")
}

func (r row) print() {
	var beside, ratio, target, verdict string
	judged := r.figure
	if r.against != "" {
		judged /= r.beside
		beside, ratio = number(r.beside), fmt.Sprintf("%.2f", judged)
	}
	if r.least > 0 || r.most > 0 || r.none {
		if target = "≤ " + number(r.most); r.least > 0 {
			target = "≥ " + number(r.least)
		}
		if judged >= r.least && (r.least > 0 || judged <= r.most) {
			verdict, met = "met", met+1
		} else {
			verdict, missed = "MISSED", missed+1
		}
	}
	fmt.Printf(columns, "  "+r.name, number(r.figure), beside, ratio, target, verdict, r.against)
}

func number(f float64) string {
	if f >= 100 {
		return report.Count(int(math.Round(f)))
	}
	return strconv.FormatFloat(f, 'g', 3, 64)
}

// figures are what one trial measures, in an order of its own.
type figures []float64

// The figures of a load.
const (
	perSecond = iota
	medianMicros
	p99Millis
	maxMillis
	loadFigures
)

func figuresOf(p report.Point) figures {
	return figures{float64(p.Answered), 1000 * float64(p.Median), float64(p.P99), float64(p.Max)}
}

// trial measures something on a server of its own.
type trial func(context.Context) (figures, error)

// compare runs trials in turn, round after round, so that the machine's moods fall on all alike. It returns the
// median of each figure of each.
func compare(ctx context.Context, trials ...trial) ([]figures, error) {
	results := make([][]figures, len(trials))
	for range *rounds {
		for i, try := range trials {
			f, err := try(ctx)
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], f)
		}
	}
	medians := make([]figures, len(trials))
	for i, runs := range results {
		for figure := range runs[0] {
			var values []float64
			for _, f := range runs {
				values = append(values, f[figure])
			}
			medians[i] = append(medians[i], median(values))
		}
	}
	return medians, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
