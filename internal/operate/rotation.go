package operate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/control"
	"fixvenue/standby"
)

// Rotation is a request to rotate.
type Rotation struct {
	Shard *int   `json:"shard,omitempty"` // nil for all
	To    string `json:"to,omitempty"`
}

// Order checks the request against a venue's number of shards.
func (r Rotation) Order(shards int, by By, step func(string)) (control.Order, error) {
	order := control.Order{To: r.To, Operator: by.Operator, Reason: by.Reason, Step: step}
	for shard := range shards {
		if r.Shard == nil || *r.Shard == shard {
			order.Shards = append(order.Shards, shard)
		}
	}
	if order.Shards == nil {
		return order, Refuse(Invalid, "there is no shard %d; the venue's shards are numbered from 0 to %d", *r.Shard, shards-1)
	}
	return order, by.Check()
}

// Rotated is the outcome of a rotation that took these steps.
func Rotated(steps []string) Done { return Done{Message: steps[len(steps)-1], Steps: steps} }

// Rotate makes standbys active.
func (p *Panel) Rotate(ctx context.Context, r Rotation, by By) (Done, error) {
	var steps []string
	order, err := r.Order(p.Config.Shards, by, func(step string) { steps = append(steps, step) })
	if err != nil {
		return Done{}, err
	}
	defer p.glanced.forget()
	defer p.cutovers.forget()
	if err := order.CarryOut(ctx, p.Cluster); err != nil {
		if len(steps) == 0 {
			err = Refusal{Conflict, err}
		}
		return Done{}, err
	}
	return Rotated(steps), nil
}

// Cutover is a change of a shard's active engine.
type Cutover struct {
	Time      time.Time     `json:"time"`
	Shard     int           `json:"shard"`
	Epoch     book.Epoch    `json:"epoch"`
	From      string        `json:"from"`
	To        string        `json:"to"`
	Kind      standby.Cause `json:"kind"`
	GapMillis float64       `json:"gap_ms"`
}

// Cutovers returns the latest, newest first.
func (p *Panel) Cutovers(ctx context.Context) ([]Cutover, error) {
	return p.cutovers.get(ctx, fresh, func(ctx context.Context) ([]Cutover, error) {
		status, err := p.Status(ctx, false)
		if err != nil {
			return nil, err
		}
		byShard, err := status.Cutovers(ctx, p.Cluster)
		all := []Cutover{}
		for shard, cutovers := range byShard {
			for _, c := range cutovers {
				all = append(all, Cutover{c.Time.UTC(), shard, c.Epoch, c.From, c.To, c.Cause, millis(c.Gap)})
			}
		}
		slices.SortFunc(all, func(a, b Cutover) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.Shard, b.Shard)) })
		return all[:min(len(all), standby.MaxCutovers)], err
	})
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
