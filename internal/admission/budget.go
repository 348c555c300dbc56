package admission

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"fixvenue/throttle"
)

// Limiter is a budget that is safe for concurrent use.
type Limiter interface {
	Take(now throttle.Time) throttle.Decision
	Used(now throttle.Time) float64
	SetLimit(now throttle.Time, limit throttle.Limit)
}

// budget is a limit on a rate. That of a firm or the gateway may be none.
type budget struct {
	gauge
	file    throttle.Limit
	create  func(owner string, limit throttle.Limit) Limiter
	limiter Limiter // made with its first limit, before that is stored
	current atomic.Pointer[rule]
}

// rule is a limit in force, and the start of the text of its refusals.
type rule struct {
	throttle.Limit
	text string
}

func (g *Guard) newBudget(subject Subject, limit throttle.Limit, create func(string, throttle.Limit) Limiter) *budget {
	if create == nil {
		create = func(_ string, limit throttle.Limit) Limiter { return throttle.NewShared(limit) }
	}
	b := &budget{gauge: gauge{Subject: subject, name: subject.String(), guard: g}, file: limit, create: create}
	b.apply(nil)
	g.knobs[subject.String()], g.sorted = b, nil
	return b
}

func (b *budget) take(now throttle.Time) throttle.Decision {
	if b.current.Load() == nil {
		return throttle.Decision{OK: true}
	}
	decision := b.limiter.Take(now)
	if b.watching(now) {
		b.observe(now, b.limiter.Used(now))
	}
	return decision
}

// refuse counts a refusal, and words it. The wait is rounded up, so that a retry after it succeeds.
func (b *budget) refuse(wait time.Duration) string {
	b.refused.Add(1)
	var text string
	if r := b.current.Load(); r != nil {
		text = r.text
	}
	return text + retryIn(wait)
}

func retryIn(wait time.Duration) string {
	return "; retry in " + strconv.FormatInt(int64((wait+time.Millisecond-1)/time.Millisecond), 10) + " ms"
}

func (b *budget) check(v Value) error {
	if v.Rate == nil || v.Max != 0 || v.Mode != "" {
		return errors.New("it is a rate, so give it a rate")
	}
	if b.Scope != "session" && (v.Rate.Algorithm != throttle.TokenBucket || v.Rate.Queue != 0) {
		return errors.New("it is a token bucket, so give it only a rate and a burst")
	}
	return cmp.Or(v.Rate.Check(), v.Rate.CheckQueue())
}

func (b *budget) apply(v *Value) {
	limit := b.file
	if v != nil {
		limit = *v.Rate
	}
	switch {
	case limit.Rate == 0:
		b.current.Store(nil)
		return
	case b.limiter == nil:
		b.limiter = b.create(b.Owner, limit)
	default:
		b.limiter.SetLimit(now(), limit)
	}
	b.current.Store(&rule{limit, fmt.Sprintf("over the %s limit on %s, %s", b.Scope, b.Limit, limit)})
}

func (b *budget) state() State {
	s := b.gauge.state()
	if r := b.current.Load(); r != nil {
		s.Rate, s.Used = &r.Limit, b.limiter.Used(now())
	}
	return s
}

func (*budget) close() {}

// count is a limit on how many there may be at once.
type count struct {
	gauge
	file        int
	limit, held atomic.Int64
}

func (g *Guard) newCount(subject Subject, limit int) *count {
	c := &count{gauge: gauge{Subject: subject, name: subject.String(), guard: g}, file: limit}
	c.apply(nil)
	g.knobs[subject.String()], g.sorted = c, nil
	return c
}

// note records how many there are, and returns the limit.
func (c *count) note(held int) int {
	limit := c.limit.Load()
	c.held.Store(int64(held))
	if used := float64(held) / float64(limit); used >= warnAt {
		c.observe(now(), used)
	}
	return int(limit)
}

func (*count) check(v Value) error {
	if v.Max < 1 || v.Rate != nil || v.Mode != "" {
		return errors.New("it is a count, so give it a max of 1 or more")
	}
	return nil
}

func (c *count) apply(v *Value) {
	limit := c.file
	if v != nil {
		limit = v.Max
	}
	c.limit.Store(int64(min(limit, 1<<40))) // so that sums with it cannot overflow
}

func (c *count) state() State {
	s := c.gauge.state()
	s.Max = int(c.limit.Load())
	s.Used = min(1, float64(c.held.Load())/float64(s.Max))
	return s
}

func (*count) close() {}
