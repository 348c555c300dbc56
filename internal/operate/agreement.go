package operate

import (
	"context"
	"errors"
	"slices"
	"time"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/wake"
)

// agreedLooks is for how many seconds running every gateway must answer, and none object. That outlasts the restart of
// one that would.
const agreedLooks = 15

// proposal is what a gateway's file calls for, beyond what the books know.
type proposal struct {
	Strays []string          `json:"trades,omitempty"` // to lose their orders
	Firms  map[string]string `json:"firms,omitempty"`  // by CompID, the firm that is to take over its orders
}

// ApplyFileOnceAgreed is Withdraw and Reassign for a gateway that has just started among others, whose files may differ.
// A session on which any of them differs is left alone, so in a rolling restart it is the last gateway that acts.
func (p *Panel) ApplyFileOnceAgreed(ctx context.Context) {
	plan := proposal{Strays: p.Strays(), Firms: map[string]string{}}
	for _, s := range p.Keeper.Misfiled(p.apply().Sessions()) {
		plan.Firms[s.CompID] = s.Firm
	}
	for looks := 0; len(plan.Strays)+len(plan.Firms) > 0 && wake.Sleep(ctx, time.Second) == nil; {
		reports, err := p.ask(ctx, question{proposal: plan}, control.GlanceWait)
		for _, r := range reports {
			plan.Strays = slices.DeleteFunc(plan.Strays, func(compID string) bool { return slices.Contains(r.Trades, compID) })
			for _, compID := range r.OtherFirm {
				delete(plan.Firms, compID)
			}
		}
		if looks++; err != nil || len(reports) == 0 || silent(reports) != nil {
			looks = 0
		}
		if looks >= agreedLooks && p.carryOut(ctx, plan) == nil {
			return
		}
	}
}

func (p *Panel) carryOut(ctx context.Context, plan proposal) error {
	return errors.Join(p.Withdraw(ctx, plan.Strays), p.Reassign(ctx, func(s config.Session) bool { return plan.Firms[s.CompID] == s.Firm }))
}

// objections returns the strays that trade here, and the sessions that have another firm here.
func (p *Panel) objections(plan proposal) (trades, otherFirm []string) {
	members := p.apply()
	for compID, firm := range plan.Firms {
		if m := members.Member(compID); m != nil && m.Firm != firm {
			otherFirm = append(otherFirm, compID)
		}
	}
	return slices.DeleteFunc(plan.Strays, func(compID string) bool { return !members.Trades(compID) }), otherFirm
}
