package admission

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/throttle"
)

// flood watches how often a session is refused. Every refusal costs the venue an answer and journal space, so a
// member that stays far over its limit is logged out. That also fires its cancel on disconnect.
type flood struct {
	allowance        throttle.Limiter
	second           throttle.Time
	refused, strikes int
	ejected          atomic.Int64 // when it last was
}

const (
	// A member is far over when it is refused floodFactor times its rate, in each of floodSeconds running.
	floodFactor  = 10
	floodSeconds = 5
	floodFloor   = 100 // refusals a second, below which no member is a burden
	// coolOff is how long after such a logout the next Logon is answered.
	coolOff = time.Second
)

// refusalLimit ends a flood sooner, if it is heavy enough to be felt by others.
var refusalLimit = throttle.Limit{Rate: 1000, Burst: 20_000}.WithDefaults()

// count notes a refusal, and says how far over the member is if it has to go.
func (f *flood) count(at throttle.Time, rate int) string {
	if elapsed := time.Duration(at - f.second); elapsed >= time.Second || elapsed < 0 {
		if f.strikes++; f.refused < max(floodFloor, floodFactor*rate) || elapsed >= 2*time.Second {
			f.strikes = 0
		}
		f.second, f.refused = at, 0
	}
	f.refused++
	switch {
	case f.strikes >= floodSeconds:
		return fmt.Sprintf("more than %d times the limit for %d seconds", floodFactor, floodSeconds)
	case !f.allowance.Take(at).OK && f.refused > rate:
		return fmt.Sprintf("more than %d requests refused", refusalLimit.Burst)
	}
	return ""
}

func (m *Member) refusing(verdict *Verdict, own *budget, at throttle.Time) {
	limit := own.current.Load()
	if over := m.flood.count(at, limit.Rate); over != "" {
		m.flood.refused, m.flood.strikes = 0, 0
		m.flood.ejected.Store(int64(at))
		verdict.Eject = fmt.Sprintf("THROTTLED: %s; the session limit on %s is %s", over, own.Limit, limit.Limit)
		m.guard.Notice(slog.LevelWarn, m.compID, m.compID+" is logged out: "+verdict.Eject)
	}
}

// CoolOff holds up the Logon of a member that has just been logged out for a flood.
func (m *Member) CoolOff(ctx context.Context) error {
	if wait := coolOff - time.Duration(int64(now())-m.flood.ejected.Load()); wait > 0 {
		return wake.Sleep(ctx, min(wait, coolOff))
	}
	return nil
}
