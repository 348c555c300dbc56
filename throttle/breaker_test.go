package throttle

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// rig drives a breaker, and hystrix-go under it, on a fake clock.
type rig struct {
	*Breaker
	t       *testing.T
	changes []string
}

func withBreaker(t *testing.T, policy Policy, test func(r *rig)) {
	finished := false
	defer func() {
		// hystrix-go's goroutines never end, which synctest takes for a deadlock.
		if p := recover(); p != nil && (!finished || !strings.HasPrefix(fmt.Sprint(p), "deadlock")) {
			panic(p)
		}
	}()
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, policy, new(circuitPool))
		test(r)
		r.Close()
		finished = true
	})
}

func newRig(t *testing.T, policy Policy, pool *circuitPool) *rig {
	r := &rig{t: t}
	r.Breaker = NewBreaker(policy, func(from, to State) { r.changes = append(r.changes, fmt.Sprint(from, ">", to)) })
	r.pool = pool
	return r
}

func (r *rig) feed(healthy bool, d time.Duration) {
	for range d / SampleEvery {
		time.Sleep(SampleEvery)
		r.Sample(healthy)
	}
}

// saw checks the changes since it was last called.
func (r *rig) saw(when, want string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	expect(r.t, when, strings.Join(r.changes, " "), want)
	r.changes = nil
}

func (r *rig) allowed() (n int) {
	for range 100 {
		if r.Allow() {
			n++
		}
	}
	return n
}

func (r *rig) trip() {
	r.t.Helper()
	r.feed(false, time.Duration(r.policy.Samples-1)*SampleEvery)
	r.saw("short of the threshold", "")
	r.feed(false, 2*SampleEvery)
	r.saw("past the threshold", "closed>open")
}

func (r *rig) pause() { time.Sleep(r.policy.Pause + SampleEvery) }

func TestAShardStaysClosedThroughFailoversInARow(t *testing.T) {
	withBreaker(t, ShardPolicy(), func(r *rig) {
		for range 50 {
			r.feed(false, 1500*time.Millisecond)
			r.feed(true, SampleEvery)
		}
		r.saw("after fifty", "")
		expect(t, "allowed", r.allowed(), 100)
	})
}

func TestAShardOpensOnAStallAfterHoursOfHealthAndClosesWithNoTraffic(t *testing.T) {
	withBreaker(t, ShardPolicy(), func(r *rig) {
		for range 2 {
			r.feed(true, time.Hour)
			r.trip()
			r.feed(false, time.Minute)
			r.saw("during the stall", "")
			expect(t, "allowed", r.allowed(), 0)
			r.feed(true, 600*time.Millisecond)
			r.saw("after recovery", "open>half_open half_open>closed")
		}
	})
}

func TestAShardClosesSoonAfterAStallThatBarelyOpenedIt(t *testing.T) {
	withBreaker(t, ShardPolicy(), func(r *rig) {
		r.trip()
		r.feed(true, time.Second)
		r.saw("during the pause", "")
		r.feed(true, 600*time.Millisecond)
		r.saw("after it", "open>half_open half_open>closed")
	})
}

func TestStraySuccessesDoNotCloseAShard(t *testing.T) {
	withBreaker(t, ShardPolicy(), func(r *rig) {
		r.trip()
		for range 10 {
			r.feed(false, time.Second)
			r.feed(true, 3*SampleEvery)
			expect(t, "trials", r.allowed(), 10)
			r.feed(false, SampleEvery)
			r.saw("after a flicker", "open>half_open half_open>open")
		}
	})
}

func TestASessionOpensOnlyOnASustainedRun(t *testing.T) {
	for name, c := range map[string]struct {
		bad, idle, good time.Duration
		want            State
	}{
		"short runs":            {bad: 2 * time.Second, good: time.Second, want: Closed},
		"half and half":         {bad: SampleEvery, good: SampleEvery, want: Closed},
		"a reject now and then": {bad: SampleEvery, idle: time.Second, want: Closed},
		"nine in ten":           {bad: 9 * SampleEvery, good: SampleEvery, want: Open},
	} {
		withBreaker(t, SessionPolicy(), func(r *rig) {
			for i := 0; i < 100 && r.State() == Closed; i++ {
				r.feed(false, c.bad)
				time.Sleep(c.idle)
				r.feed(true, c.good)
			}
			expect(t, name, r.State(), c.want)
		})
	}
}

func TestASessionClosesOnlyWhenTrialsSucceed(t *testing.T) {
	withBreaker(t, SessionPolicy(), func(r *rig) {
		r.trip()
		r.feed(true, 2*time.Second)
		r.saw("successes while open", "")
		time.Sleep(1100 * time.Millisecond)
		r.saw("after the pause, with no sample", "open>half_open")
		r.feed(true, 2*time.Second)
		r.saw("successes that were not trials", "")

		expect(t, "trials", r.allowed(), 5)
		r.feed(false, SampleEvery)
		time.Sleep(2900 * time.Millisecond)
		r.saw("failed trials, and most of a new pause", "half_open>open")
		time.Sleep(2 * SampleEvery)
		for range 3 {
			expect(t, "trials", r.allowed(), 5)
			r.feed(true, SampleEvery)
		}
		r.saw("good trials", "open>half_open half_open>closed")
		r.trip()
	})
}

func TestTrialsThatComeToNothingAreOfferedAgain(t *testing.T) {
	withBreaker(t, SessionPolicy(), func(r *rig) {
		r.trip()
		for range 3 {
			r.pause()
			expect(t, "trials", r.allowed(), 5)
		}
	})
}

func TestAnOperatorOverridesTheSamples(t *testing.T) {
	withBreaker(t, SessionPolicy(), func(r *rig) {
		r.trip()
		r.Force(Auto)
		r.saw("already automatic", "")
		r.Force(ForcedClosed)
		r.feed(false, time.Minute)
		r.saw("forced closed", "open>closed")
		r.Force(ForcedOpen)
		r.feed(true, time.Minute)
		r.saw("forced open", "closed>open")
		expect(t, "mode", r.Mode(), ForcedOpen)
		r.Force(Auto)
		r.saw("released", "open>closed")
		r.trip()
	})
}

func TestABreakerIsSilentAfterClose(t *testing.T) {
	withBreaker(t, SessionPolicy(), func(r *rig) {
		r.trip()
		r.Close()
		r.pause()
		r.feed(true, time.Minute)
		r.Force(ForcedClosed)
		r.saw("after Close", "")
	})
}

func TestBreakersReuseACircuitWithoutItsHistoryOrSettings(t *testing.T) {
	withBreaker(t, SessionPolicy(), func(r *rig) {
		before := circuitsMade.Load()
		for range 500 {
			newRig(t, SessionPolicy(), r.pool).feed(true, time.Second)
		}
		expect(t, "circuits for healthy sessions", circuitsMade.Load()-before, 0)
		for range 20 {
			for _, policy := range []Policy{SessionPolicy(), ShardPolicy()} {
				next := newRig(t, policy, r.pool)
				next.trip()
				next.Close()
			}
		}
		expect(t, "circuits for one troubled breaker at a time", circuitsMade.Load()-before, 1)
	})
}

func TestNoSampleIsDroppedUnderLoad(t *testing.T) {
	const many = 10_000 // five times hystrix-go's queue
	withBreaker(t, Policy{Samples: many, Percent: 90, Calm: 1}, func(r *rig) {
		for range many {
			r.Sample(false)
		}
		r.saw("short of the threshold", "")
		r.feed(false, SampleEvery)
		r.saw("past it", "closed>open")
	})
}

func TestAHealthyBreakerDoesNotAllocate(t *testing.T) {
	b := NewBreaker(SessionPolicy(), nil)
	expect(t, "allocations", testing.AllocsPerRun(100, func() {
		b.Sample(true)
		b.Allow()
	}), 0)
}

func BenchmarkAllow(b *testing.B) {
	breaker := NewBreaker(SessionPolicy(), nil)
	for b.Loop() {
		breaker.Allow()
	}
}

func BenchmarkSpellOfTrouble(b *testing.B) {
	breaker := NewBreaker(ShardPolicy(), nil)
	for b.Loop() {
		breaker.Sample(false)
		breaker.Sample(true)
	}
}
