package throttle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Limit describes one budget. A field that its algorithm has no use for must be zero.
type Limit struct {
	Algorithm Algorithm `json:"algorithm"`
	Rate      int       `json:"rate"` // per second
	// Burst is how many requests a bucket passes at once. A leaky bucket with a Queue passes one, and has none.
	Burst int `json:"burst,omitempty"`
	// Cells is how many steps a sliding window takes in a second.
	Cells int `json:"cells,omitempty"`
	// Queue makes a bucket shape: this many requests may wait, and leave evenly spaced. With TokenBucket, the
	// queue is a leaky bucket behind it.
	Queue int `json:"queue,omitempty"`
	// Drain is how many requests a second leave a token bucket's queue. Zero means Rate.
	Drain int `json:"drain,omitempty"`
}

// Algorithm is a way to count requests.
type Algorithm string

// The algorithms.
const (
	TokenBucket   Algorithm = "token_bucket"
	LeakyBucket   Algorithm = "leaky_bucket"
	SlidingWindow Algorithm = "sliding_window"
	FixedWindow   Algorithm = "fixed_window"
)

// Algorithms lists them all, with the default first.
var Algorithms = []Algorithm{TokenBucket, LeakyBucket, SlidingWindow, FixedWindow}

const (
	maxCount        = 1_000_000_000 // a bucket counts in billionths, and a billion billions fit an int64
	maxCells        = 1000
	defaultCells    = 10
	maxQueueSeconds = 2
)

// WithDefaults fills in what was left out: a token bucket, a burst of one second's worth, and ten cells.
func (l Limit) WithDefaults() Limit {
	l.Algorithm = cmp.Or(l.Algorithm, TokenBucket)
	if l.hasBurst() {
		l.Burst = cmp.Or(l.Burst, l.Rate)
	}
	if l.Algorithm == SlidingWindow {
		l.Cells = cmp.Or(l.Cells, defaultCells)
	}
	return l
}

// Check reports the first mistake, in words that begin with the name of its field.
func (l Limit) Check() error {
	if !slices.Contains(Algorithms, l.Algorithm) {
		return fmt.Errorf("algorithm is %q; use one of %v", l.Algorithm, Algorithms)
	}
	for _, f := range []struct {
		name             string
		value, low, high int
		applies          bool
		to               string
	}{
		{"rate", l.Rate, 1, maxCount, true, ""},
		{"burst", l.Burst, 1, maxCount, l.hasBurst(), "token_bucket, or leaky_bucket without a queue"},
		{"cells", l.Cells, 2, maxCells, l.Algorithm == SlidingWindow, "sliding_window"},
		{"queue", l.Queue, 0, maxCount, l.Algorithm.isBucket(), "token_bucket or leaky_bucket"},
		{"drain", l.Drain, 0, maxCount, l.Algorithm == TokenBucket && l.Queue > 0, "token_bucket with a queue"},
	} {
		if f.applies && (f.value < f.low || f.value > f.high) {
			return fmt.Errorf("%s is %d; use %d to %d", f.name, f.value, f.low, f.high)
		}
		if !f.applies && f.value != 0 {
			return errors.New(f.name + " is only for " + f.to + "; leave it out")
		}
	}
	return nil
}

// CheckQueue reports a queue that would hold requests for too long. A session's cancels wait behind its queue.
func (l Limit) CheckQueue() error {
	if most := maxQueueSeconds * l.drain(); l.Queue > most {
		return fmt.Errorf("queue is %d, which would keep a cancel waiting for over %d seconds; use at most %d", l.Queue, maxQueueSeconds, most)
	}
	return nil
}

// String is the limit as a member reads it in a reject.
func (l Limit) String() string {
	s := fmt.Sprintf("%d/s", l.Rate)
	if l.Burst > 0 {
		s += fmt.Sprintf(", burst %d", l.Burst)
	}
	if l.Cells > 0 {
		s += fmt.Sprintf(", %d cells", l.Cells)
	}
	if l.Queue > 0 {
		s += fmt.Sprintf(", queue %d", l.Queue)
	}
	if l.Drain > 0 {
		s += fmt.Sprintf(" drained at %d/s", l.Drain)
	}
	return fmt.Sprintf("%s (%s)", s, l.Algorithm)
}

// Sustained is how many requests a second the limit passes in the long run.
func (l Limit) Sustained() int { return min(l.Rate, l.drain()) }

// Capacity is how many requests the limit takes at one instant after a rest.
func (l Limit) Capacity() int {
	switch {
	case !l.Algorithm.isBucket():
		return l.Rate
	case l.Queue == 0:
		return l.Burst
	case l.hasBurst():
		return min(l.Burst, l.Queue+1)
	}
	return l.Queue + 1
}

// PaceSeconds is the period over which Used measures the pace. It is long enough to earn the whole capacity, so
// that a small part of a large burst does not look like a high rate.
func (l Limit) PaceSeconds() int { return (l.Capacity()-1)/l.Sustained() + 1 }

func (l Limit) drain() int { return cmp.Or(l.Drain, l.Rate) }

func (l Limit) hasBurst() bool {
	return l.Algorithm == TokenBucket || l.Algorithm == LeakyBucket && l.Queue == 0
}

func (a Algorithm) isBucket() bool { return a == TokenBucket || a == LeakyBucket }
