package operate

import (
	"context"
	"errors"

	"fixvenue/session"
)

// Numbers are a session's next sequence numbers. nil leaves one as it is.
type Numbers struct {
	NextIn  *int64 `json:"next_in,omitempty"`
	NextOut *int64 `json:"next_out,omitempty"`
}

// maxNumber leaves room to count on from it in any member's engine.
const maxNumber = 2_000_000_000

// SetNumbers sets those of a session that is not logged on.
func (p *Panel) SetNumbers(ctx context.Context, compID string, n Numbers, by By) (Done, error) {
	if _, err := member(p.apply(), compID); err != nil {
		return Done{}, err
	}
	var next [2]uint64
	for i, number := range []*int64{n.NextIn, n.NextOut} {
		if number != nil && (*number < 1 || *number > maxNumber) {
			return Done{}, Refuse(Invalid, "%d is not a sequence number; give one from 1 to %d", *number, maxNumber)
		} else if number != nil {
			next[i] = uint64(*number)
		}
	}
	if n == (Numbers{}) {
		return Done{}, Refuse(Invalid, "there is nothing to change; give the next number in, the next number out, or both")
	}
	err := p.Keeper.SetNumbers(ctx, compID, next[0], next[1], by.Operator, by.Reason)
	if errors.Is(err, session.ErrLoggedOn) {
		return Done{}, Refuse(Conflict, "%s is logged on; disable it, set its numbers, and enable it again", compID)
	}
	return done("%s has its new sequence numbers.", compID), err
}
