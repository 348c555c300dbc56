package admission

import (
	"time"

	"fixvenue/throttle"
)

// patience is when a session's requests wait for their budgets and are not refused: while it works off a backlog
// that is no fault of its own. Its cancels wait behind them, so each spell is short, and one never extends another.
type patience struct {
	backlog, resends throttle.Time // when each spell ends
}

const (
	// minStall is how long the gateway must have kept a request waiting for it to count as backlog.
	minStall = throttle.Time(50 * time.Millisecond)
	// catchUp is how many times the stall a member has. It is enough for one at three quarters of its rate.
	catchUp  = 3
	maxSpell = throttle.Time(3 * time.Second)
	// resendRest is the least time between spells for resends.
	resendRest = throttle.Time(10 * time.Second)
)

// until returns how long a request may wait, given when the gateway could first have read it.
func (p *patience) until(now, waiting throttle.Time, resend bool) throttle.Time {
	if stall := now - waiting; stall >= minStall && waiting > max(p.backlog, p.resends) {
		p.backlog = now + min(catchUp*stall, maxSpell)
	}
	if !resend {
		return p.backlog
	}
	if now > p.resends+resendRest {
		p.resends = now + maxSpell
	}
	return max(p.backlog, p.resends)
}
