package operate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/session"
)

// Target is a session or a firm.
type Target struct{ Session, Firm string }

func (t Target) String() string {
	if t.Firm != "" {
		return "Firm " + t.Firm
	}
	return t.Session
}

// reassignWait bounds how long a kill waits on etcd, without which it must still work.
const reassignWait = 2 * time.Second

// Kill cancels a session's or a firm's orders, and has its new ones refused.
func (p *Panel) Kill(ctx context.Context, target Target, by By) (Done, error) {
	briefly, cancel := context.WithTimeout(ctx, reassignWait)
	defer cancel()
	missed := p.Reassign(briefly, func(s config.Session) bool { return s.Firm == target.Firm })
	outcome, err := p.throwSwitch(ctx, book.Kill, target, by)
	if err == nil && missed != nil {
		err = fmt.Errorf("the firm is killed, but for sessions that must be killed by name: %w", missed)
	}
	result := done("%s can enter no orders until it is released. Orders canceled: %d.", target, outcome.Count)
	result.Canceled = &outcome.Count
	return result, err
}

// Release undoes Kill.
func (p *Panel) Release(ctx context.Context, target Target, by By) (Done, error) {
	_, err := p.throwSwitch(ctx, book.Revive, target, by)
	market, result := p.Keeper.Market(), done("%s is released.", target)
	for _, m := range p.roster.Load().Members() {
		switch {
		case m.CompID == target.Session && slices.Contains(market.KilledFirms, m.Firm):
			result.Message += " Its firm " + m.Firm + " is still killed."
		case m.Firm == target.Firm && slices.Contains(market.KilledSessions, m.CompID):
			result.Message += " Its session " + m.CompID + " is still killed."
		}
	}
	return result, err
}

// throwSwitch refuses a name that it does not know, since a slip of the keys must not pass for a kill.
func (p *Panel) throwSwitch(ctx context.Context, kind book.CommandKind, t Target, by By) (session.Outcome, error) {
	members, market := p.apply(), p.Keeper.Market()
	if t.Firm != "" {
		ofFirm := func(s config.Session) bool { return s.Firm == t.Firm }
		if !slices.ContainsFunc(members.Sessions(), ofFirm) && !slices.Contains(market.KilledFirms, t.Firm) {
			return session.Outcome{}, Refuse(Unknown, "no session has the firm %.80q; `fixvenue sessions list` shows them", t.Firm)
		}
	} else if _, err := member(members, t.Session); err != nil && !slices.Contains(append(p.Keeper.Known(), market.KilledSessions...), t.Session) {
		return session.Outcome{}, err
	}
	control := by.control()
	control.Target, control.Firm = t.Session, t.Firm
	outcome, err := p.Keeper.Operate(ctx, book.Command{Kind: kind, Control: control})
	return outcome, refusedByBook(err)
}
