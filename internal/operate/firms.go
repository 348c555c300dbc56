package operate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"fixvenue/config"
	"fixvenue/session"
)

// Reassign moves the open orders of the sessions that pick chooses to their present firms, whether an operator or
// the file has changed those. Otherwise the books would learn a firm only at the member's next logon.
func (p *Panel) Reassign(ctx context.Context, pick func(config.Session) bool) (failures error) {
	picked := slices.DeleteFunc(p.apply().Sessions(), func(s config.Session) bool { return s.Firm == "" || !pick(s) })
	for _, s := range p.Keeper.Misfiled(picked) {
		if err := p.reassign(ctx, s); err != nil {
			failures = errors.Join(failures, fmt.Errorf("the books still have %s under its old firm: %w", s.CompID, err))
		}
	}
	return failures
}

// reassign leaves it to another gateway that has just done it, or to the member's own logon if that is under way.
func (p *Panel) reassign(ctx context.Context, s config.Session) error {
	for {
		if err := p.Keeper.CatchUp(ctx); err != nil || len(p.Keeper.Misfiled([]config.Session{s})) == 0 {
			return err
		}
		err := p.Keeper.Reassign(ctx, s)
		if !errors.Is(err, session.ErrLoggedOn) && !errors.Is(err, session.ErrDeposed) || ctx.Err() != nil {
			return err
		}
		time.Sleep(followEvery)
	}
}
