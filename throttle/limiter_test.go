package throttle

import (
	"encoding/json"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	epoch = 1_800_000_000 * second
	milli = Time(time.Millisecond)
	hour  = Time(time.Hour)
)

// examples each pass 500 a second, and 500 at once.
var examples = map[string]Limit{
	"token":   {Algorithm: TokenBucket, Rate: 500, Burst: 500},
	"leaky":   {Algorithm: LeakyBucket, Rate: 500, Burst: 500},
	"sliding": {Algorithm: SlidingWindow, Rate: 500, Cells: 10},
	"fixed":   {Algorithm: FixedWindow, Rate: 500},
	"shaping": {Algorithm: LeakyBucket, Rate: 500, Queue: 499},
	"chained": {Algorithm: TokenBucket, Rate: 500, Burst: 500, Queue: 600, Drain: 1000},
}

func forExamples(t *testing.T, check func(t *testing.T, limit Limit)) {
	for name, limit := range examples {
		t.Run(name, func(t *testing.T) { check(t, limit) })
	}
}

// drain counts the requests that pass at one instant.
func drain(l Limiter, now Time) (passed int) {
	for l.Take(now).OK {
		passed++
	}
	return passed
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestOnlyAFixedWindowPassesADoubleBurstAtItsEdge(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		l, want := New(limit), limit.Capacity()
		if limit.Algorithm == FixedWindow {
			want *= 2
		}
		expect(t, "passed", drain(l, epoch-1)+drain(l, epoch), want)
	})
}

func TestARateThatDoesNotDivideASecondDoesNotDrift(t *testing.T) {
	l, passed := New(Limit{Algorithm: TokenBucket, Rate: 7, Burst: 2}), 0
	for now := epoch; now <= epoch+24*hour; now += 100 * milli {
		passed += drain(l, now)
	}
	expect(t, "in a day", passed, 2+7*24*3600)
}

func TestTheLargestLimitsDoNotOverflow(t *testing.T) {
	for _, limit := range []Limit{
		{Algorithm: TokenBucket, Rate: maxCount, Burst: maxCount},
		{Algorithm: TokenBucket, Rate: 1, Burst: maxCount},
		{Algorithm: LeakyBucket, Rate: 1, Queue: maxCount},
		{Algorithm: SlidingWindow, Rate: maxCount, Cells: maxCells},
	} {
		l := New(limit)
		l.Spend(epoch, 1)
		expect(t, limit.String()+" when full", l.Take(epoch).OK, false)
		expect(t, limit.String()+" after 2^60 ns", l.Used(epoch+1<<60), 0)
	}
}

func TestAWobblingClockEarnsNothing(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		l, passed := New(limit), 0
		for i := range Time(100) {
			passed += drain(l, epoch-i%2*5*milli)
		}
		expect(t, "passed", passed, 500)
	})
}

func TestALateReadingKeepsItsPlaceInTheQueue(t *testing.T) {
	l := New(examples["shaping"])
	l.Take(epoch)
	expect(t, "decision", l.Take(epoch-5*milli), Decision{OK: true, Wait: 7 * time.Millisecond})
}

func TestAJumpOfTheClockLocksNobodyOut(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		l := New(limit)
		drain(l, epoch)
		expect(t, "after a jump ahead", drain(l, epoch+hour), 500)
		expect(t, "after a jump back", drain(l, epoch), 0)
		expect(t, "a second later", drain(l, epoch+second), 500)
	})
}

func TestUsedShowsABurstOrASteadyPace(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		for name, gap := range map[string]Time{"burst": 0, "steady": second / 400} {
			l, now := New(limit), epoch
			for i := range 400 {
				expect(t, fmt.Sprintf("%s warns after %d", name, i), l.Used(now) >= 0.8, false)
				l.Take(now)
				now += gap
			}
			expect(t, name, l.Used(now), 0.8)
			expect(t, name+" after a rest", l.Used(now+2*second), 0)
		}
	})
}

func TestASmallPartOfALargeBurstIsNotAHighPace(t *testing.T) {
	l := New(Limit{Algorithm: TokenBucket, Rate: 10, Burst: 100})
	for range 10 {
		l.Take(epoch)
	}
	expect(t, "used", l.Used(epoch), 0.1)
}

func TestSpendTakesUpWhereAnotherLeftOff(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		l := New(limit)
		for _, used := range []float64{0.25, 0.75, 0.5, -1, math.NaN()} {
			l.Spend(epoch, used)
		}
		expect(t, "spent", l.Spent(epoch), 0.75)
		expect(t, "left", drain(l, epoch), 125)
		l.Spend(epoch, math.Inf(1))
		expect(t, "a second after overspending", drain(l, epoch+second), 500)
	})
}

func TestAChangeOfLimitIsNoRefill(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		s := NewShared(Limit{Algorithm: TokenBucket, Rate: 4, Burst: 4})
		s.Spend(epoch, 0.5)
		s.Take(epoch)
		s.SetLimit(epoch, limit)
		expect(t, "limit", s.Limit(), limit)
		expect(t, "used", s.Used(epoch), 0.75)
		expect(t, "left", drain(s, epoch), 125)
	})
}

func TestGoroutinesShareOneBudget(t *testing.T) {
	s := NewShared(Limit{Algorithm: TokenBucket, Rate: 1, Burst: 200_000})
	var passed atomic.Int64
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { passed.Add(int64(drain(s, epoch))) })
	}
	group.Wait()
	expect(t, "passed", passed.Load(), 200_000)
}

func TestDecisionsDoNotAllocate(t *testing.T) {
	forExamples(t, func(t *testing.T, limit Limit) {
		s, now := NewShared(limit), epoch
		expect(t, "allocations", testing.AllocsPerRun(50, func() {
			now += second
			drain(s, now)
			s.Used(now)
		}), 0)
	})
}

func TestCheckNamesTheMistake(t *testing.T) {
	for want, limit := range map[string]Limit{
		`algorithm is "gcra"; use one of [token_bucket leaky_bucket sliding_window fixed_window]`: {Algorithm: "gcra", Rate: 1},
		"burst is only for token_bucket, or leaky_bucket without a queue; leave it out":           {Algorithm: LeakyBucket, Rate: 1, Burst: 1, Queue: 1},

		"rate is 0; use 1 to 1000000000":                               {},
		"rate is 1000000001; use 1 to 1000000000":                      {Rate: maxCount + 1},
		"burst is -1; use 1 to 1000000000":                             {Rate: 1, Burst: -1},
		"cells is 1; use 2 to 1000":                                    {Algorithm: SlidingWindow, Rate: 1, Cells: 1},
		"cells is only for sliding_window; leave it out":               {Rate: 1, Cells: 10},
		"queue is only for token_bucket or leaky_bucket; leave it out": {Algorithm: FixedWindow, Rate: 1, Queue: 1},
		"drain is only for token_bucket with a queue; leave it out":    {Rate: 1, Drain: 1},
	} {
		expect(t, "error", fmt.Sprint(limit.WithDefaults().Check()), want)
	}
}

func TestALimitInWordsAndJSON(t *testing.T) {
	expect(t, "default", Limit{Rate: 500}.WithDefaults().String(), "500/s, burst 500 (token_bucket)")
	expect(t, "sliding", Limit{Algorithm: SlidingWindow, Rate: 5}.WithDefaults().String(), "5/s, 10 cells (sliding_window)")
	expect(t, "chained", examples["chained"].String(), "500/s, burst 500, queue 600 drained at 1000/s (token_bucket)")
	encoded, err := json.Marshal(examples["chained"])
	expect(t, "error", err, nil)
	expect(t, "JSON", string(encoded), `{"algorithm":"token_bucket","rate":500,"burst":500,"queue":600,"drain":1000}`)
}

func BenchmarkTake(b *testing.B) {
	run := func(name string, fresh func() Limiter) {
		for load, gap := range map[string]Time{"passing": 3 * milli, "flooded": 20 * milli / 1000} {
			b.Run(name+"/"+load, func(b *testing.B) {
				l, now := fresh(), epoch
				for b.Loop() {
					now += gap
					l.Take(now)
				}
			})
		}
	}
	for name, limit := range examples {
		run(name, func() Limiter { return New(limit) })
	}
	run("shared", func() Limiter { return NewShared(examples["token"]) })
}

func BenchmarkUsed(b *testing.B) {
	l, now := New(examples["token"]), epoch
	for b.Loop() {
		now += milli
		l.Used(now)
	}
}
