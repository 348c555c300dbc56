package operate

import (
	"context"
	"errors"
	"slices"

	"fixvenue/config"
	"fixvenue/session"
)

// Strays returns the sessions that the journal knows and that do not trade here. Any orders of theirs are stranded.
func (p *Panel) Strays() []string {
	return slices.DeleteFunc(p.Keeper.Known(), p.apply().Trades)
}

// CompIDs returns every session's.
func (p *Panel) CompIDs() (compIDs []string) {
	for _, m := range p.apply().Members() {
		compIDs = append(compIDs, m.CompID)
	}
	return compIDs
}

// Withdraw cancels the open orders of strays.
func (p *Panel) Withdraw(ctx context.Context, strays []string) error {
	for _, compID := range strays {
		if err := p.withdraw(ctx, compID); err != nil {
			return err
		}
	}
	return nil
}

func (p *Panel) withdraw(ctx context.Context, compID string) error {
	members := p.apply()
	if members.Trades(compID) {
		return nil
	}
	const reason = "the session is not in the configuration for trading, so any open orders of its are canceled"
	if members.Member(compID) == nil {
		p.Keeper.Logger.Info(reason, "session", compID)
		p.Keeper.Copy([]config.Session{{CompID: compID}}) // were it a drop copy, reports would wait for it for ever
	}
	if err := p.Keeper.Withdraw(ctx, compID, reason); !errors.Is(err, session.ErrLoggedOn) {
		return err
	}
	return nil
}
