package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/internal/control"
	"fixvenue/internal/metrics"
	"fixvenue/standby"
)

const (
	// hashEvery is how often a watched venue compares state hashes, for which each engine reads its whole book.
	hashEvery = time.Minute
	// hashAgain is for when an engine was not in the last comparison.
	hashAgain = 10 * time.Second
)

// Status returns the state of every node. Unless verify is set, the hashes may be old.
func (p *Panel) Status(ctx context.Context, verify bool) (*control.Status, error) {
	inspect := func(ctx context.Context, life time.Duration) (*control.Status, error) {
		return p.inspected.get(ctx, life, func(ctx context.Context) (*control.Status, error) {
			return control.Inspect(ctx, p.Cluster, p.Config.Shards)
		})
	}
	if verify {
		return inspect(ctx, fresh)
	}
	return p.glanced.get(ctx, fresh, func(ctx context.Context) (*control.Status, error) {
		inspected, err := inspect(ctx, hashEvery)
		if err != nil {
			return nil, err
		}
		status, err := control.Glance(ctx, p.Cluster, inspected)
		if err != nil || inspected.Vouches(status) {
			return status, err
		}
		if again, err := inspect(ctx, hashAgain); err == nil && again != inspected {
			return control.Glance(ctx, p.Cluster, again)
		}
		return status, nil
	})
}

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

// Alert is something that needs attention.
type Alert struct {
	Severity metrics.Severity `json:"severity"`
	Subject  string           `json:"subject"`
	Text     string           `json:"text"`
	Node     string           `json:"node,omitempty"`
}

// Alerts returns the cluster's problems and each process's alerts, the gravest first. It has an answer even when
// etcd has none, since that is when it is most wanted.
func (p *Panel) Alerts(ctx context.Context) []Alert {
	alerts := []Alert{}
	var engines []control.EngineStatus
	reports, err := p.glance(ctx)
	if err != nil {
		alerts = append(alerts, Alert{metrics.Critical, "etcd", "only this gateway's alerts are shown: " + err.Error(), p.Node.Name})
		reports = []report{{Node: p.Node.Name, Answered: true, Alerts: p.Monitor.Alerts()}}
	} else if status, err := p.Status(ctx, false); err == nil {
		engines = status.Engines
		for _, problem := range status.Problems {
			subject, text, _ := strings.Cut(problem, ": ")
			alerts = append(alerts, Alert{Severity: metrics.Critical, Subject: subject, Text: cmp.Or(text, problem)})
		}
	}
	shown := map[metrics.Alert]bool{}
	for _, r := range reports {
		if !r.Answered {
			alerts = append(alerts, Alert{metrics.Critical, "gateway " + r.Node, "does not answer", r.Node})
		}
		for _, a := range r.Alerts {
			alerts, shown[a] = append(alerts, Alert{a.Severity, a.Subject, a.Text, r.Node}), true
		}
	}
	for _, e := range engines {
		for _, a := range e.Alerts {
			if !shown[a] { // engines share a process with each other or with the gateway, and a shard's share its history
				alerts, shown[a] = append(alerts, Alert{a.Severity, a.Subject, a.Text, e.Node}), true
			}
		}
	}
	for _, m := range p.roster.Load().Members() {
		if m.Problem != "" {
			alerts = append(alerts, Alert{metrics.Warning, "session " + m.CompID, fmt.Sprint("cannot log on: ", m.Problem), p.Node.Name})
		}
	}
	slices.SortStableFunc(alerts, func(a, b Alert) int { return cmp.Compare(a.Severity, b.Severity) })
	return alerts
}
