package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
)

// run is one scenario in progress.
type run struct {
	*Drill
	scenario Scenario
	venue    *config.Venue
	cluster  *sandbox.Cluster // nil on a live venue
	configs  []trader.Config
	prefix   string // of the ClOrdIDs, if the sessions have a past
	crowd    trader.Crowd
	watchers trader.Crowd // market data and a drop copy; none on a live venue

	start    time.Time
	timeline []report.Moment
	faults   []fault
	ended    time.Time     // the trading
	ready    time.Duration // how long the last nodes to be started took
	status   *control.Status
	verdicts report.Result // the checks that steps have made
	watched  []*trader.History
}

// fault is when something was done to the venue.
type fault struct {
	at      time.Time
	gateway string // the address of the gateway that it took away, if any
}

// step is a part of a scenario.
type step func(context.Context, *run) error

// patience is how long a step may take before the venue counts as not recovering.
const patience = 3 * time.Minute

func do(ctx context.Context, r *run, steps ...step) error {
	for _, s := range steps {
		if err := within(ctx, patience+r.Hold+r.For, r, s); err != nil {
			return err
		}
	}
	return nil
}

func within(ctx context.Context, limit time.Duration, r *run, s step) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s(ctx, r)
}

// play returns an error if the scenario could not be tried. Whatever goes wrong after the first fault is a breach.
func (r *run) play(ctx context.Context, n int) (*report.Result, error) {
	if r.venue = r.Venue; r.Stage != Live {
		discard, err := r.disposable(ctx, n)
		defer discard()
		if err != nil {
			return nil, err
		}
	}
	if err := do(ctx, r, look); err != nil {
		return nil, err
	}
	if r.scenario.long {
		if err := within(ctx, fillPatience, r, fillBooks); err != nil {
			return nil, fmt.Errorf("filling the books: %w", err)
		}
	}
	if r.Stage == Live || r.scenario.long {
		r.prefix = newPrefix()
	}
	// The traders outlive an interrupt, so that they can take their orders out of a live venue.
	r.start, r.configs = time.Now(), r.traders()
	r.crowd = trader.Gather(context.WithoutCancel(ctx), r.configs...)
	if r.Stage != Live {
		r.watchers = r.gatherWatchers(ctx)
	}
	err := do(ctx, r, slices.Concat([]step{begin, trade}, r.scenario.steps, []step{trade, settle, inspect, compareBooks})...)
	histories, left := r.leave(ctx, err == nil)
	if ctx.Err() != nil && left != nil && r.Stage == Live {
		return nil, fmt.Errorf("interrupted, and %w", left)
	}
	if ctx.Err() != nil || err != nil && len(r.faults) == 0 {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if r.doctor != nil {
		r.doctor(histories)
	}
	result := r.measure(histories)
	r.judge(ctx, result, histories, cmp.Or(err, left))
	return result, ctx.Err()
}

// note adds to the timeline.
func (r *run) note(format string, args ...any) { r.record(false, fmt.Sprintf(format, args...)) }

// strike notes a fault that is about to happen.
func (r *run) strike(gateway, format string, args ...any) {
	r.faults = append(r.faults, fault{time.Now(), gateway})
	r.record(true, fmt.Sprintf(format, args...))
}

func (r *run) record(isFault bool, text string) {
	at := time.Since(r.start)
	r.timeline = append(r.timeline, report.Moment{At: report.In(at), What: text, Fault: isFault})
	r.say("  %6.2f s  %s", at.Seconds(), text)
}
