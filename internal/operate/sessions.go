package operate

import (
	"context"
	"slices"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/session"
)

// Session is a session's terms and where it stands.
type Session struct {
	config.SessionEntry
	Password bool              `json:"password"`
	Source   string            `json:"source"` // file or operator
	Changed  []string          `json:"changed"`
	Problem  string            `json:"problem,omitempty"`
	State    string            `json:"state"` // logged_on, logged_out or disabled
	Killed   bool              `json:"killed"`
	Gateway  string            `json:"gateway,omitempty"`
	Address  string            `json:"address,omitempty"`
	NextIn   uint64            `json:"next_in"`
	NextOut  uint64            `json:"next_out"`
	Breaker  string            `json:"breaker"`
	Limits   []admission.State `json:"limits"`
}

// Sessions returns every session, by CompID. The use of its limits is that at the gateway where it is logged on.
func (p *Panel) Sessions(ctx context.Context) ([]Session, error) {
	reports, err := p.glance(ctx)
	if err != nil {
		return nil, err
	}
	numbers := map[string]session.Summary{}
	for _, s := range p.Keeper.Sessions() {
		numbers[s.CompID] = s
	}
	market, sessions := p.Keeper.Market(), []Session{}
	for _, m := range p.apply().Members() {
		s := Session{
			SessionEntry: m.Entry(), Password: m.Password.Required(), Source: "file", Changed: append([]string{}, m.Changed...),
			Problem: m.Problem, State: "logged_out", Limits: p.Guard.StatesOf(m.CompID),
			Killed: slices.Contains(market.KilledSessions, m.CompID) || slices.Contains(market.KilledFirms, m.Firm),
			NextIn: max(1, numbers[m.CompID].NextIn), NextOut: max(1, numbers[m.CompID].NextOut),
		}
		if m.Added {
			s.Source = "operator"
		}
		if m.Disabled {
			s.State = "disabled"
		}
		for _, r := range reports {
			if c, connected := r.Connections[m.CompID]; connected && len(c.Limits) > 0 {
				s.State, s.Gateway, s.Address, s.Limits = "logged_on", r.Node, c.Address, c.Limits
			}
		}
		if len(s.Limits) > 0 { // or it is being removed
			s.Breaker = s.Limits[len(s.Limits)-1].Breaker
			sessions = append(sessions, s)
		}
	}
	return sessions, nil
}

// ChangeLimit replaces a limit on every gateway, or with no value goes back to the configured one.
func (p *Panel) ChangeLimit(ctx context.Context, name string, value *admission.Value, by By) error {
	p.apply() // the session may have just been added
	defer p.reports.forget()
	if err := p.Guard.Change(ctx, admission.Change{Name: name, Value: value, Operator: by.Operator, Reason: by.Reason}); err != nil {
		return err
	}
	_, _ = p.ask(ctx, question{Settle: name}, control.GlanceWait) // one that does not confirm it will read it in the journal
	return nil
}
