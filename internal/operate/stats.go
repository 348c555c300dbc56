package operate

import (
	"context"
	"time"

	"fixvenue/internal/control"
	"fixvenue/internal/metrics"
)

// Second is what all gateways did in one.
type Second struct {
	Time      time.Time `json:"time"`
	Requests  float64   `json:"requests"`
	Reports   float64   `json:"reports"`
	Trades    float64   `json:"trades"`
	Rejects   float64   `json:"rejects"`
	Throttled float64   `json:"throttled"`
	P50Millis float64   `json:"p50_ms"`
	P99Millis float64   `json:"p99_ms"`
}

// sampledWithin is how long after a second's end every gateway will have counted it. A caller never asks for a
// second twice, so it must not get one that some gateway has yet to add to.
const sampledWithin = 250 * time.Millisecond

// Stats returns the seconds after a time, oldest first.
func (p *Panel) Stats(ctx context.Context, since time.Time) ([]Second, error) {
	complete := time.Now().Add(-sampledWithin)
	reports, err := p.ask(ctx, question{Points: &since}, control.GlanceWait)
	var points [][]metrics.Point
	for _, r := range reports {
		points = append(points, r.Points)
	}
	seconds := []Second{}
	for _, f := range metrics.Merge(points...) {
		if len(reports) == 1 || f.Time.Before(complete) {
			seconds = append(seconds, Second{f.Time.UTC(), f.Requests, f.Reports, f.Trades, f.Rejects, f.Throttled, millis(f.P50), millis(f.P99)})
		}
	}
	return seconds, err
}
