package throttle

import "time"

// Policy says when a Breaker opens and closes.
type Policy struct {
	// It opens when the last ten seconds hold at least Samples samples, of which Percent or more are unhealthy.
	// Only the present spell of trouble counts: one begins with an unhealthy sample, and ends with Calm healthy
	// ones in a row.
	Samples, Percent, Calm int
	// Pause is the least time from opening to the first trial, and so a fair time for a member to retry after.
	Pause time.Duration
	// Half-open, it allows Trials requests, and as many again after each healthy sample. Proof healthy samples
	// close it, and one unhealthy sample opens it again.
	Trials, Proof int
	// NeedsTrials says that only requests can show health. The breaker then goes half-open after every pause, and
	// a healthy sample counts only after a trial. Otherwise it stays open until a sample is healthy, and can close
	// with no requests at all.
	NeedsTrials bool
}

// SampleEvery is how often ShardPolicy and SessionPolicy expect a sample.
const SampleEvery = 100 * time.Millisecond

// ShardPolicy opens after two seconds of unbroken stall, which is longer than any rotation or failover.
func ShardPolicy() Policy {
	return Policy{Samples: 20, Percent: 90, Calm: 1, Pause: time.Second, Trials: 10, Proof: 5}
}

// SessionPolicy opens after three seconds of little but rejects.
func SessionPolicy() Policy {
	return Policy{Samples: 30, Percent: 80, Calm: 10, Pause: 3 * time.Second, Trials: 5, Proof: 3, NeedsTrials: true}
}

// State is what a Breaker does with requests.
type State int32

// The states.
const (
	Closed   State = iota // allows all
	Open                  // allows none
	HalfOpen              // allows a few, as trials
)

func (s State) String() string { return [...]string{"closed", "open", "half_open"}[s] }

// Mode is who sets a Breaker's state: its samples or an operator.
type Mode string

// The modes.
const (
	Auto         Mode = "auto"
	ForcedOpen   Mode = "open"
	ForcedClosed Mode = "closed"
)

// Modes lists them all.
var Modes = []Mode{Auto, ForcedOpen, ForcedClosed}
