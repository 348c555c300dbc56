package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fixvenue/internal/control"
	"fixvenue/internal/metrics"
)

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
