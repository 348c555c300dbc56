package operate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fixvenue/config"
	"fixvenue/session"
)

// Reassign moves the open orders of the sessions that pick chooses to their present firms, whether an operator or
// the file has changed those. Otherwise the books would learn a firm only at the member's next logon.
func (p *Panel) Reassign(ctx context.Context, pick func(config.Session) bool) (failures error) {
	picked := slices.DeleteFunc(p.apply().Sessions(), func(s config.Session) bool { return s.Firm == "" || !pick(s) })
	for _, s := range p.Keeper.Misfiled(picked) {
		err := p.Keeper.Reassign(ctx, s)
		if errors.Is(err, session.ErrLoggedOn) && p.Keeper.CatchUp(ctx) == nil && len(p.Keeper.Misfiled([]config.Session{s})) == 0 {
			continue // its own logon has done it
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the books still have %s under its old firm: %w", s.CompID, err))
		}
	}
	return failures
}
