package throttle

import (
	"flag"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var fixedSeed = flag.Uint64("seed", 0, "repeat the random tests with this seed")

// kinds makes a random limit of each kind, at a given rate.
var kinds = map[string]func(r *rand.Rand, rate int) Limit{
	"token":   func(r *rand.Rand, rate int) Limit { return Limit{TokenBucket, rate, 1 + r.IntN(40), 0, 0, 0} },
	"leaky":   func(r *rand.Rand, rate int) Limit { return Limit{LeakyBucket, rate, 1 + r.IntN(40), 0, 0, 0} },
	"sliding": func(r *rand.Rand, rate int) Limit { return Limit{SlidingWindow, 1 + rate%60, 0, 2 + r.IntN(30), 0, 0} },
	"fixed":   func(_ *rand.Rand, rate int) Limit { return Limit{FixedWindow, 1 + rate%60, 0, 0, 0, 0} },
	"shaping": func(r *rand.Rand, rate int) Limit { return Limit{LeakyBucket, rate, 0, 0, 1 + r.IntN(40), 0} },
	"chained": func(r *rand.Rand, rate int) Limit {
		return Limit{TokenBucket, rate, 1 + r.IntN(40), 0, 1 + r.IntN(40), r.IntN(min(2*rate, maxCount))}
	},
}

// forRandom checks limits of the named kinds, at rates of every magnitude, on bursts, rests and steady runs.
func forRandom(t *testing.T, check func(t *testing.T, limit Limit, arrivals []Time), names ...string) {
	seed := *fixedSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("repeat with -seed %d", seed)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			for range 60 {
				limit := kinds[name](r, 1+r.IntN(max(1, maxCount>>r.IntN(31))))
				gap, now := 1+second/Time(limit.Rate), epoch+Time(r.Int64N(int64(second)))
				var arrivals []Time
				for len(arrivals) < 300 {
					now += Time(r.Int64N(int64(gap << r.IntN(7))))
					step := []Time{0, gap / 3, gap - 1, gap, 2 * gap}[r.IntN(5)]
					for range r.IntN(70) {
						now += step
						arrivals = append(arrivals, now)
					}
				}
				check(t, limit, arrivals)
			}
		})
	}
}

// pass returns when each request that passed arrived, and when it was released.
func pass(limit Limit, arrivals []Time) (arrived, released []Time) {
	l := New(limit)
	for _, at := range arrivals {
		if d := l.Take(at); d.OK {
			arrived, released = append(arrived, at), append(released, at+Time(d.Wait))
		}
	}
	return arrived, released
}

// fits reports whether the last of times keeps every interval within burst + rate × its length.
func fits(times []Time, rate, burst int) bool {
	var earned big.Int
	last := len(times) - 1
	for i, at := range times {
		earned.Mul(big.NewInt(int64(times[last]-at)), big.NewInt(int64(rate)))
		if earned.Cmp(big.NewInt(int64(last-i+1-burst)*int64(second))) < 0 {
			return false
		}
	}
	return true
}

func TestBucketsPassAllThatTheirBoundAllowsAndNoMore(t *testing.T) {
	forRandom(t, func(t *testing.T, limit Limit, arrivals []Time) {
		var want []Time
		for _, at := range arrivals {
			with := append(want, at) //nolint:gocritic // kept only if it fits
			if (limit.Burst == 0 || fits(with, limit.Rate, limit.Burst)) && (limit.Queue == 0 || fits(with, limit.drain(), limit.Queue+1)) {
				want = with
			}
		}
		if got, _ := pass(limit, arrivals); !slices.Equal(got, want) {
			t.Fatalf("%v passed\n%v, want\n%v", limit, got, want)
		}
	}, "token", "leaky", "shaping", "chained")
}

func TestWindowsPassTheirRateInEachRunOfCells(t *testing.T) {
	forRandom(t, func(t *testing.T, limit Limit, arrivals []Time) {
		cells := Time(max(1, limit.Cells))
		cell := func(at Time) Time { return (at - epoch) * cells / second }
		var want []Time
		for _, at := range arrivals {
			if n := len(want); n < limit.Rate || cell(at)-cell(want[n-limit.Rate]) >= cells {
				want = append(want, at)
			}
		}
		got, _ := pass(limit, arrivals)
		if !slices.Equal(got, want) {
			t.Fatalf("%v passed\n%v, want\n%v", limit, got, want)
		}
		for i := range got {
			if j := i - limit.Rate; j >= 0 && got[i]-got[j] < second*(cells-1)/cells {
				t.Fatalf("%v passed more than its rate in %d ns", limit, got[i]-got[j])
			}
			if j := i - 2*limit.Rate; j >= 0 && got[i]-got[j] < second {
				t.Fatalf("%v passed more than twice its rate in a second", limit)
			}
		}
	}, "sliding", "fixed")
}

func TestShapingReleasesInOrderAtAnEvenPace(t *testing.T) {
	forRandom(t, func(t *testing.T, limit Limit, arrivals []Time) {
		arrived, released := pass(limit, arrivals)
		gap := second / Time(limit.drain())
		for i := 1; i < len(released); i++ {
			spacing, held := released[i]-released[i-1], released[i]-arrived[i]
			if spacing < gap || held > 0 && spacing > gap+1 || held < 0 || held > Time(limit.Queue)*(gap+1) {
				t.Fatalf("%v held a request for %d ns, until %d ns after the last", limit, held, spacing)
			}
		}
	}, "shaping", "chained")
}

func TestARetryAfterWaitSucceedsAndNoSooner(t *testing.T) {
	forRandom(t, func(t *testing.T, limit Limit, arrivals []Time) {
		l, delay := New(limit), Time(0)
		for i, at := range arrivals {
			now := at + delay - Time(i%3)*(second/Time(limit.Rate)/4) // some readings are late
			d := l.Take(now)
			if d.OK && d.Wait != 0 && limit.Queue == 0 {
				t.Fatalf("%v held a request for %v", limit, d.Wait)
			}
			if d.OK {
				continue
			}
			retry := now + Time(d.Wait)
			if early, onTime := l.Take(retry-1), l.Take(retry); early != (Decision{Wait: time.Nanosecond}) || !onTime.OK {
				t.Fatalf("%v said to wait %v, then %v just before and %v on time", limit, d.Wait, early, onTime)
			}
			delay = max(delay, retry-at)
		}
	}, "token", "leaky", "sliding", "fixed", "shaping", "chained")
}
