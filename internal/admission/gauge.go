package admission

import (
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"fixvenue/throttle"
)

// Subject says which limit is meant.
type Subject struct {
	Scope string `json:"scope"`           // gateway, shard, firm or session
	Owner string `json:"owner,omitempty"` // the shard's number, the firm's name or the CompID
	Limit string `json:"limit"`           // such as orders, in_flight or breaker
}

// String is the name by which operators know the limit, such as session/BROKER1/orders.
func (s Subject) String() string {
	if s.Owner == "" {
		return s.Scope + "/" + s.Limit
	}
	return strings.Join([]string{s.Scope, s.Owner, s.Limit}, "/")
}

func (s Subject) compID() string {
	if s.Scope == "session" {
		return s.Owner
	}
	return ""
}

// gauge counts what a limit has done, and warns when it is nearly reached.
type gauge struct {
	Subject
	name               string // the subject, as text
	guard              *Guard
	refused, warnings  atomic.Uint64
	nextWarn, nextNote atomic.Int64
}

const (
	warnAt    = 0.8
	warnEvery = int64(time.Minute)
	noteEvery = int64(time.Second)
)

// watching reports whether a warning may be given, so that callers can spare themselves the measuring.
func (g *gauge) watching(now throttle.Time) bool { return int64(now) >= g.nextWarn.Load() }

func (g *gauge) observe(now throttle.Time, used float64) {
	if used >= warnAt && due(&g.nextWarn, now, warnEvery) {
		g.warnings.Add(1)
		g.guard.Notice(slog.LevelWarn, g.compID(), fmt.Sprintf("%s has reached %.0f%% of its limit", g, 100*min(used, 1)))
	}
}

// turnAway counts a refusal that leaves no message in the journal, and journals the count at most once a second.
func (g *gauge) turnAway(now throttle.Time, who fmt.Stringer) {
	if total := g.refused.Add(1); due(&g.nextNote, now, noteEvery) {
		g.guard.Notice(slog.LevelWarn, "", fmt.Sprintf("%s has turned away %s, and %d in all", g, who, total))
	}
}

func due(next *atomic.Int64, now throttle.Time, every int64) bool {
	at := next.Load()
	return int64(now) >= at && next.CompareAndSwap(at, int64(now)+every)
}

func (g *gauge) state() State {
	return State{Name: g.name, Subject: g.Subject, Refused: g.refused.Load(), Warnings: g.warnings.Load()}
}
