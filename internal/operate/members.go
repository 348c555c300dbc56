package operate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/roster"
)

// SessionChange is a new session, or changes to one.
type SessionChange struct {
	Terms    config.Keys `json:"terms,omitempty"`
	Password string      `json:"password,omitempty"`
}

// hashed returns the change with its password replaced by a hash among its terms.
func (c SessionChange) hashed() (SessionChange, error) {
	const key = "password_hash"
	if c.Password == "" {
		return c, nil
	}
	if c.Terms[key] != nil {
		return c, Refuse(Invalid, "password is given as well as terms.%s; keep one of them", key)
	}
	hash, err := config.HashPassword([]byte(c.Password))
	terms := config.Keys{key: config.JSON(hash)}
	maps.Copy(terms, c.Terms)
	return SessionChange{Terms: terms}, invalid(err)
}

// AddSession lets a new member log on at once, to any gateway.
func (p *Panel) AddSession(ctx context.Context, change SessionChange, by By) (Done, error) {
	change, err := change.hashed()
	if err != nil {
		return Done{}, err
	}
	// Of two with one CompID, added through different gateways, one would be lost.
	return p.edit(ctx, p.alone, by, "is added, and can log on", func(r *roster.Roster) (roster.Edit, error) {
		edit, err := r.Add(change.Terms)
		return edit, invalid(err)
	})
}

// ChangeSession changes a session's terms, which logs it out, or only its password, which does not.
func (p *Panel) ChangeSession(ctx context.Context, compID string, change SessionChange, by By) (Done, error) {
	change, err := change.hashed()
	if err != nil {
		return Done{}, err
	}
	outcome := "is changed, from its next logon on"
	if change.Terms["firm"] != nil {
		outcome = "is changed: its firm now, open orders included, and the rest from its next logon on"
	}
	if change.Terms["version"] != nil {
		outcome += ", which needs ResetSeqNumFlag (141=Y) if its version is another"
	}
	return p.editMember(ctx, compID, by, outcome, func(r *roster.Roster, m *roster.Member) (roster.Edit, error) {
		edit, err := r.Change(m, change.Terms)
		return edit, invalid(err)
	})
}

// RemoveSession ends a session that an operator added.
func (p *Panel) RemoveSession(ctx context.Context, compID string, by By) (Done, error) {
	return p.editMember(ctx, compID, by, "is removed, and any open orders of its are canceled", func(r *roster.Roster, m *roster.Member) (roster.Edit, error) {
		if !m.Added {
			return roster.Edit{}, Refuse(Conflict, "%s is in the configuration file; remove it there, or disable it", compID)
		}
		return r.Remove(compID), nil
	})
}

// Disable logs a session out and refuses its logons.
func (p *Panel) Disable(ctx context.Context, compID string, by By) (Done, error) {
	const outcome = "is disabled; its open orders stay unless it has cancel on disconnect, and the kill switch cancels them"
	return p.editMember(ctx, compID, by, outcome, func(_ *roster.Roster, m *roster.Member) (roster.Edit, error) { return m.SetDisabled(true), nil })
}

// Enable undoes Disable.
func (p *Panel) Enable(ctx context.Context, compID string, by By) (Done, error) {
	return p.editMember(ctx, compID, by, "is enabled", func(_ *roster.Roster, m *roster.Member) (roster.Edit, error) { return m.SetDisabled(false), nil })
}

// LogOut ends a session's connection, if it has one.
func (p *Panel) LogOut(ctx context.Context, compID string, by By) (Done, error) {
	return p.editMember(ctx, compID, by, "is logged out, and may log on again", func(_ *roster.Roster, m *roster.Member) (roster.Edit, error) { return m.LogOut(), nil })
}

func member(r *roster.Roster, compID string) (*roster.Member, error) {
	if m := r.Member(compID); m != nil {
		return m, nil
	}
	return nil, NoSession(compID)
}

// NoSession is the refusal of a CompID that is nobody's.
func NoSession(compID string) error {
	return Refuse(Unknown, "there is no session %.80q; `fixvenue sessions list` shows them", compID)
}

func (p *Panel) editMember(ctx context.Context, compID string, by By, outcome string, plan func(*roster.Roster, *roster.Member) (roster.Edit, error)) (Done, error) {
	return p.edit(ctx, p.exclusively, by, outcome, func(r *roster.Roster) (roster.Edit, error) {
		m, err := member(r, compID)
		if err != nil {
			return roster.Edit{}, err
		}
		return plan(r, m)
	})
}

// edit journals what plan makes of the latest roster, and waits for it to hold on every gateway.
func (p *Panel) edit(ctx context.Context, inTurn func(context.Context, func() error) error, by By, outcome string, plan func(*roster.Roster) (roster.Edit, error)) (Done, error) {
	var (
		before *roster.Roster
		edit   roster.Edit
	)
	err := inTurn(ctx, func() (err error) {
		if err := p.Keeper.CatchUp(ctx); err != nil {
			return fmt.Errorf("nothing was changed, since the journal does not answer: %w", err)
		}
		before = p.apply()
		if edit, err = plan(before); err != nil {
			return err
		}
		settings := edit.Settings(by.Operator, by.Reason)
		if edit.Afresh {
			settings = append(settings, p.Guard.Resets(edit.CompID, by.Operator, by.Reason)...)
		}
		if err := p.Keeper.Set(ctx, settings...); err != nil {
			return fmt.Errorf("journalling the change, which may yet take effect: %w", err)
		}
		return nil
	})
	if err != nil {
		return Done{}, err
	}
	result := done("%s %s.", edit.CompID, outcome)
	switch reports, err := p.ask(ctx, question{Settle: edit.CompID}, settleWait); {
	case errors.Join(err, p.settle(ctx, edit.CompID)) != nil:
		result.Message += " The gateways could not be asked to confirm it; each will read it in the journal."
	case silent(reports) != nil:
		result.Message += fmt.Sprintf(" Not confirmed by %s, which will read it in the journal.", strings.Join(silent(reports), ", "))
	}
	if now := p.apply(); before.Trades(edit.CompID) && !now.Trades(edit.CompID) || now.Member(edit.CompID) == nil {
		err = p.withdraw(ctx, edit.CompID)
	} else if edit.Changes("firm") {
		err = p.Reassign(ctx, func(s config.Session) bool { return s.CompID == edit.CompID })
	}
	if err = errors.Join(err, p.Keeper.Flush(ctx)); err != nil {
		return Done{}, fmt.Errorf("the change is made, but the books may not know yet; `fixvenue kill` cancels any orders that are left: %w", err)
	}
	return result, nil
}
