package bench

import (
	"context"
	"slices"
	"time"

	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
)

// Test measures a venue's capacity with the mixed flow.
type Test struct {
	Members    []trader.Config
	Window     int
	Each       time.Duration      // how long a load lasts
	Goal       report.Millis      // the p99 that the plan must keep to
	Rates      []int              // if set, only these are run
	ClosedLoop bool               // only the peak is found
	Progress   func(report.Point) // is told of each load as it ends
}

// Capacity is a test's result. Its JSON is a contract with scripts.
type Capacity struct {
	Machine  report.Machine `json:"machine"`
	Sessions int            `json:"sessions"`
	Peak     *report.Point  `json:"peak,omitempty"`
	Loads    []report.Point `json:"loads"`
	Plan     *Plan          `json:"plan,omitempty"`
}

// MaxRequests bounds one load, whose every latency is kept.
const MaxRequests = 50_000_000

// shares are the fixed rates that follow the peak, in percent of it.
var shares = []int{10, 30, 50, 60, 70, 90}

// Run finds the peak in a closed loop, and then offers shares of it.
func (t Test) Run(ctx context.Context) (*Capacity, error) {
	c := &Capacity{Machine: report.ThisMachine(), Sessions: len(t.Members), Loads: []report.Point{}}
	rates := slices.Sorted(slices.Values(t.Rates))
	if len(rates) == 0 {
		peak, err := t.peak(ctx)
		if err != nil {
			return nil, err
		}
		t.Progress(peak)
		if c.Peak = &peak; t.ClosedLoop {
			return c, nil
		}
		for _, share := range shares {
			rates = append(rates, max(1, peak.Answered*share/100))
		}
	}
	for _, rate := range rates {
		point, err := t.load(rate, rate, t.Each).Run(ctx, t.Members...)
		if err != nil {
			return nil, err
		}
		t.Progress(point)
		c.Loads = append(c.Loads, point)
	}
	if c.Peak != nil {
		c.Plan = c.plan(t.Goal)
	}
	return c, nil
}

// peak warms the venue up with two short loads, each of which sizes the next.
func (t Test) peak(ctx context.Context) (point report.Point, err error) {
	point.Answered = 1000
	for _, lasting := range []time.Duration{time.Second, t.Each / 5, t.Each} {
		if point, err = t.load(0, point.Answered, lasting).Run(ctx, t.Members...); err != nil {
			break
		}
	}
	return point, err
}

func (t Test) load(rate, expected int, lasting time.Duration) Load {
	return Load{Flow: Mixed, Rate: rate, Window: t.Window, Requests: min(int(float64(expected)*lasting.Seconds()), MaxRequests)}
}
