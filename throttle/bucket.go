package throttle

import (
	"math/bits"
	"time"
)

// bucket rises by one for each request and leaks at a constant rate. A token bucket is the same thing upside down:
// its tokens are the room left in this one.
//
// golang.org/x/time/rate would not do here: it counts in floats, takes about 80 ns, and earns an interval again
// each time that its clock steps back.
type bucket struct {
	rate        uint64
	level, size uint64 // in billionths of a request, so that a nanosecond leaks exactly rate
	at          Time
}

const oneRequest = uint64(second)

func newBucket(rate, size int) *bucket {
	return &bucket{rate: uint64(rate), size: uint64(size) * oneRequest}
}

func (b *bucket) wait(now Time) time.Duration {
	b.leak(now)
	if b.level+oneRequest <= b.size {
		return 0
	}
	return b.timeToLeak(b.level + oneRequest - b.size)
}

func (b *bucket) take(Time) time.Duration {
	b.level += oneRequest
	return 0
}

func (b *bucket) spent(now Time) float64 {
	b.leak(now)
	return float64(b.level) / float64(b.size)
}

func (b *bucket) spend(now Time, part float64) {
	b.leak(now)
	b.level = max(b.level, min(b.size, uint64(part*float64(b.size))))
}

func (b *bucket) leak(now Time) {
	overflow, leaked := bits.Mul64(uint64(now-b.at), b.rate)
	if overflow != 0 {
		leaked = b.level
	}
	b.level -= min(leaked, b.level)
	b.at = now
}

func (b *bucket) timeToLeak(amount uint64) time.Duration {
	return time.Duration((amount + b.rate - 1) / b.rate)
}

// queue is a bucket that shapes: a request leaves when all that came before it has leaked away.
type queue struct{ bucket }

func newQueue(rate, waiting int) *queue {
	return &queue{*newBucket(rate, waiting+1)} // the request that leaves at once does not wait
}

func (q *queue) take(now Time) time.Duration {
	hold := q.timeToLeak(q.level)
	q.bucket.take(now)
	return hold
}
