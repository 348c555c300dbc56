package admission

import (
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"fixvenue/throttle"
)

// breaker is a shard's or a session's.
type breaker struct {
	gauge
	*throttle.Breaker
	pause             time.Duration
	trips, recoveries atomic.Uint64
}

func (g *Guard) newBreaker(subject Subject, policy throttle.Policy) *breaker {
	b := &breaker{gauge: gauge{Subject: subject, name: subject.String(), guard: g}, pause: policy.Pause}
	b.Breaker = throttle.NewBreaker(policy, func(from, to throttle.State) {
		level := slog.LevelInfo
		if from == throttle.Closed {
			level = slog.LevelWarn
			b.trips.Add(1)
		} else if to == throttle.Closed {
			b.recoveries.Add(1)
		}
		g.Notice(level, subject.compID(), fmt.Sprintf("%s is %s", subject, to))
	})
	g.knobs[subject.String()], g.sorted = b, nil
	return b
}

func (b *breaker) refuse(why string) string {
	b.refused.Add(1)
	if b.Mode() == throttle.ForcedOpen {
		return "an operator has opened the " + b.Scope + "'s breaker; cancels still pass"
	}
	return "the " + b.Scope + "'s breaker is open, " + why + "; cancels still pass" + retryIn(b.pause)
}

func (*breaker) check(v Value) error {
	if !slices.Contains(throttle.Modes, v.Mode) || v.Rate != nil || v.Max != 0 {
		return fmt.Errorf("it is a breaker, so give it one of the modes %v", throttle.Modes)
	}
	return nil
}

func (b *breaker) apply(v *Value) {
	if v == nil {
		v = &Value{Mode: throttle.Auto}
	}
	b.Force(v.Mode)
}

func (b *breaker) state() State {
	s := b.gauge.state()
	s.Mode, s.Breaker, s.Trips, s.Recoveries = b.Mode(), b.State().String(), b.trips.Load(), b.recoveries.Load()
	return s
}

func (b *breaker) close() { b.Close() }
