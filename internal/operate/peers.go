package operate

import (
	"context"
	"time"

	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/internal/metrics"
)

const inbox = "panel"

// question is what one gateway's panel asks of all, itself among them.
type question struct {
	Glance bool       `json:"glance,omitempty"` // for its alerts and its connections
	Points *time.Time `json:"points,omitempty"` // for those after this time
	Settle string     `json:"settle,omitempty"` // to answer once the journal's changes to this session or limit hold there

	proposal // with none of those, for its objections
}

// report is one gateway's answer.
type report struct {
	Node        string                `json:"-"`
	Answered    bool                  `json:"answered"`
	Alerts      []metrics.Alert       `json:"alerts,omitempty"`
	Connections map[string]connection `json:"connections,omitempty"` // by CompID
	Points      []metrics.Point       `json:"points,omitempty"`
	Trades      []string              `json:"trades,omitempty"`
	OtherFirm   []string              `json:"other_firm,omitempty"`
}

type connection struct {
	Address string            `json:"address"`
	Limits  []admission.State `json:"limits"`
}

// settleWait is enough for a member that reads nothing to be cut off.
const settleWait = 8 * time.Second

// ask returns a report for each live gateway, whether or not it has answered.
func (p *Panel) ask(ctx context.Context, q question, patience time.Duration) ([]report, error) {
	nodes, err := control.Gateways(ctx, p.Cluster)
	if err != nil {
		return nil, err
	}
	for i := range nodes {
		nodes[i] = nodes[i].Inbox(inbox)
	}
	answers, err := coord.Ask[report](ctx, p.Cluster, nodes, q, patience)
	reports := make([]report, len(nodes))
	for i, node := range nodes {
		reports[i] = answers[node.ID]
		reports[i].Node = node.Name
	}
	return reports, err
}

func (p *Panel) glance(ctx context.Context) ([]report, error) {
	return p.reports.get(ctx, fresh, func(ctx context.Context) ([]report, error) {
		return p.ask(ctx, question{Glance: true}, control.GlanceWait)
	})
}

func (p *Panel) answer(ctx context.Context, q question) report {
	r := report{Answered: true}
	switch {
	case q.Glance:
		r.Alerts, r.Connections = p.Monitor.Alerts(), map[string]connection{}
		for _, s := range p.Keeper.Sessions() {
			if s.Connected {
				r.Connections[s.CompID] = connection{s.Address, p.Guard.StatesOf(s.CompID)}
			}
		}
	case q.Points != nil:
		r.Points = p.Monitor.Points(*q.Points)
	case q.Settle != "":
		r.Answered = p.settle(ctx, q.Settle) == nil
	default:
		r.Trades, r.OtherFirm = p.objections(q.proposal)
	}
	return r
}

// settle returns once all that is in the journal holds for a session on this gateway.
func (p *Panel) settle(ctx context.Context, compID string) error {
	ctx, cancel := context.WithTimeout(ctx, settleWait)
	defer cancel()
	if err := p.Keeper.CatchUp(ctx); err != nil {
		return err
	}
	p.apply()
	defer p.reports.forget()
	defer p.glanced.forget()
	return p.Port.AwaitLogout(ctx, compID)
}

func silent(reports []report) (nodes []string) {
	for _, r := range reports {
		if !r.Answered {
			nodes = append(nodes, r.Node)
		}
	}
	return nodes
}
