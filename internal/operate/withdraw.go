package operate

import (
	"context"
	"errors"
	"slices"
	"time"

	"fixvenue/config"
	"fixvenue/internal/control"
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

// agreedLooks is for how many seconds running every gateway must answer, and none have a stray for trading.
// That outlasts the restart of one that has.
const agreedLooks = 15

// WithdrawOnceAgreed is Withdraw for a gateway that has just started among others, whose files may differ. A stray
// that any of them still has is left alone, so in a rolling restart it is the last gateway that acts.
func (p *Panel) WithdrawOnceAgreed(ctx context.Context) {
	strays, ticks := p.Strays(), time.Tick(time.Second)
	for looks := 0; len(strays) > 0; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		reports, err := p.ask(ctx, question{Trades: strays}, control.GlanceWait)
		for _, r := range reports {
			strays = slices.DeleteFunc(strays, func(compID string) bool { return slices.Contains(r.Trades, compID) })
		}
		if looks++; err != nil || len(reports) == 0 || silent(reports) != nil {
			looks = 0
		}
		if looks >= agreedLooks && p.Withdraw(ctx, strays) == nil {
			return
		}
	}
}
