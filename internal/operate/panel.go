// Package operate is what operators can see and do, written once for the API, and through it for the CLI and the
// console. Any gateway's Panel answers for the whole venue, and a change returns only once it is durable.
// Its JSON is described in internal/admin/openapi.yaml.
package operate

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fixvenue/acceptor"
	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/internal/metrics"
	"fixvenue/internal/roster"
	"fixvenue/internal/wake"
	"fixvenue/session"
)

// Panel is one gateway's controls.
type Panel struct {
	Parts

	roster   atomic.Pointer[roster.Roster]
	applying sync.Mutex
	version  int // of the settings behind roster; under applying
	// changing keeps a check and the change that rests on it together, as far as this gateway goes.
	changing chan struct{}

	inspected, glanced memo[*control.Status]
	cutovers           memo[[]Cutover]
	reports            memo[[]report]
}

// Parts is what a panel acts on.
type Parts struct {
	Config  *config.Venue
	Node    coord.Node
	Cluster *coord.Cluster
	Keeper  *session.Keeper
	Guard   *admission.Guard
	Port    *acceptor.Acceptor
	Monitor *metrics.Monitor
}

// New brings the gateway's sessions up to date with the journal. Run must follow it.
func New(parts Parts) *Panel {
	p := &Panel{Parts: parts, changing: make(chan struct{}, 1)}
	p.roster.Store(roster.New(p.Config))
	p.apply()
	p.Keeper.Copy(p.roster.Load().Sessions())
	for _, m := range p.roster.Load().Members() {
		if !m.Added && len(m.Changed) > 0 {
			p.Keeper.Logger.Warn("an operator's settings stand in place of the file's; `fixvenue sessions change --reset` takes one back",
				"session", m.CompID, "keys", strings.Join(m.Changed, ","))
		}
	}
	return p
}

const followEvery = 100 * time.Millisecond

// Run follows the changes made through other gateways, and answers their questions, until ctx ends.
func (p *Panel) Run(ctx context.Context) {
	var answering sync.WaitGroup
	defer answering.Wait()
	answering.Go(func() { coord.Answer(ctx, p.Cluster, p.Node.Inbox(inbox), p.answer) })
	for wake.AtNext(ctx, followEvery) == nil {
		p.apply()
	}
}

// apply puts the journal's latest settings into force here.
func (p *Panel) apply() *roster.Roster {
	p.applying.Lock()
	defer p.applying.Unlock()
	before := p.roster.Load()
	settings, version := p.Keeper.Settings()
	if version == p.version {
		return before
	}
	now := before.With(settings)
	var changed []config.Session
	for _, m := range now.Members() {
		if m == before.Member(m.CompID) {
			continue
		}
		if changed = append(changed, m.Session); m.Problem != "" {
			p.Keeper.Logger.Error("a session cannot log on until `fixvenue sessions change` or the file mends its terms", "session", m.CompID, "problem", m.Problem)
		}
	}
	p.Keeper.Copy(changed)
	p.Guard.Enrol(now.Sessions())
	if err := p.Port.Enrol(now.Members()); err != nil {
		p.Keeper.Logger.Error("a session cannot log on", "error", err)
	}
	p.roster.Store(now)
	p.version = version
	return now
}

// exclusively runs change while no other that reads before it writes is under way here.
func (p *Panel) exclusively(ctx context.Context, change func() error) error {
	select {
	case p.changing <- struct{}{}:
	case <-ctx.Done():
		return fmt.Errorf("nothing was changed, since an earlier change is still waiting: %w", ctx.Err())
	}
	defer func() { <-p.changing }()
	return change()
}

// alone is exclusively, and also waits for other gateways that are in alone. What must work while etcd is down cannot use it.
func (p *Panel) alone(ctx context.Context, change func() error) error {
	unlock, err := p.Cluster.Lock(ctx, "changes")
	if err != nil {
		return fmt.Errorf("nothing was changed, since etcd does not answer or an earlier change is still waiting: %w", err)
	}
	defer unlock()
	return p.exclusively(ctx, change)
}
