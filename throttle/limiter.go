// Package throttle decides whether a request may go ahead: limiters for how fast, breakers for whether at all.
// A decision does no I/O and allocates nothing. Limiters count in integers on the caller's clock, so they are exact
// at every rate, and a refusal costs the caller none of its budget.
package throttle

import "time"

// Limiter enforces one Limit. It is not safe for concurrent use; Shared is.
type Limiter interface {
	// Take decides on one request.
	Take(now Time) Decision
	// Used is how near the caller is to its limit, from 0 to 1: the greater of how full any bucket, queue or
	// window is, and the recent pace as a part of the rate.
	Used(now Time) float64
	// Spent is the part of the burst or window that is gone, from 0 to 1. Unlike Used it ignores the pace, so
	// it is the exact figure to give to another limiter's Spend.
	Spent(now Time) float64
	// Spend takes up where another limiter left off, by raising Spent to used. It never gives anything back.
	Spend(now Time, used float64)
}

// Decision is the answer to one request.
type Decision struct {
	OK bool
	// Wait, if OK, is how long to hold the request, which is zero unless the limit shapes. Otherwise it is the
	// shortest time after which a retry succeeds.
	Wait time.Duration
}

// stage is one condition on a request. The times that it is given never go back.
type stage interface {
	// wait is how long until there is room for a request.
	wait(now Time) time.Duration
	// take follows a wait of zero at the same time, and says how long to hold the request.
	take(now Time) time.Duration
	spent(now Time) float64
	spend(now Time, part float64)
}

type limiter struct {
	clock  Monotonic
	stages []stage // the budget, then any queue behind it
	pace   meter
	shapes bool
}

// New returns a limiter with nothing spent. It panics on a limit that fails Check.
func New(limit Limit) Limiter {
	if err := limit.Check(); err != nil {
		panic("throttle: " + err.Error())
	}
	l := &limiter{pace: newMeter(limit), shapes: limit.Queue > 0}
	switch {
	case limit.hasBurst():
		l.stages = append(l.stages, newBucket(limit.Rate, limit.Burst))
	case !limit.Algorithm.isBucket():
		l.stages = append(l.stages, newWindow(limit.Rate, max(limit.Cells, 1)))
	}
	if l.shapes {
		l.stages = append(l.stages, newQueue(limit.drain(), limit.Queue))
	}
	return l
}

func (l *limiter) Take(now Time) Decision {
	now, lag := l.clock.At(now)
	var wait time.Duration
	for _, s := range l.stages {
		wait = max(wait, s.wait(now))
	}
	if wait > 0 {
		return Decision{Wait: wait + lag}
	}
	for _, s := range l.stages {
		wait = s.take(now)
	}
	l.pace.count(now)
	if l.shapes {
		wait += lag
	}
	return Decision{OK: true, Wait: wait}
}

func (l *limiter) Used(now Time) float64 {
	now, _ = l.clock.At(now)
	used := l.pace.read(now)
	for _, s := range l.stages {
		used = max(used, s.spent(now))
	}
	return used
}

func (l *limiter) Spent(now Time) float64 {
	now, _ = l.clock.At(now)
	return l.stages[0].spent(now)
}

func (l *limiter) Spend(now Time, used float64) {
	now, _ = l.clock.At(now)
	if used > 0 { // which NaN is not
		l.stages[0].spend(now, min(used, 1))
	}
}
