package throttle

import (
	"sync"
	"sync/atomic"
	"time"
)

// Breaker refuses requests while samples show sustained trouble. hystrix-go judges the samples and times the
// trials; requests read its verdict from an atomic and never touch it. A Breaker is safe for concurrent use, runs
// on the real clock as hystrix-go does, and while all is well holds no circuit, goroutine or timer.
type Breaker struct {
	state  atomic.Int32
	trials atomic.Int64 // left to allow while half-open

	policy   Policy
	onChange func(from, to State)
	pool     *circuitPool

	mu      sync.Mutex
	mode    Mode
	ended   bool
	circuit *circuit // for the present spell of trouble
	streak  int      // healthy samples in a row
	timer   *time.Timer
}

// NewBreaker returns a closed breaker. onChange, unless nil, hears of each change of state in order. It runs under
// the breaker's lock, perhaps on a timer's goroutine, and may call only State and Allow.
func NewBreaker(policy Policy, onChange func(from, to State)) *Breaker {
	return &Breaker{policy: policy, onChange: onChange, pool: &circuits, mode: Auto}
}

// State is one atomic load.
func (b *Breaker) State() State { return State(b.state.Load()) }

// Allow reports whether a request may go ahead. While half-open, each yes uses up a trial.
func (b *Breaker) Allow() bool {
	state := b.State()
	return state == Closed || state == HalfOpen && b.trials.Add(-1) >= 0
}

// Sample reports on the time since the last sample; skip it when there is nothing to judge by. The breaker's own
// refusals must not count against health, or it would never close.
func (b *Breaker) Sample(healthy bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ended || b.mode != Auto {
		return
	}
	switch b.State() {
	case Closed:
		b.watch(healthy)
	case Open:
		// The sample is not reported, since one stray success would close the circuit.
		if healthy && !b.policy.NeedsTrials {
			b.offerTrials()
		}
	case HalfOpen:
		b.judgeTrials(healthy)
	}
}

// Force holds the breaker open or closed. Back in Auto, it starts closed and judges afresh.
func (b *Breaker) Force(mode Mode) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ended || mode == b.mode {
		return
	}
	b.mode = mode
	b.endSpell()
	if mode == ForcedOpen {
		b.become(Open)
	} else {
		b.become(Closed)
	}
}

// Mode is the last one forced, or Auto.
func (b *Breaker) Mode() Mode {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.mode
}

// Close frees the breaker's circuit for another to use. Its state never changes again.
func (b *Breaker) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = true
	b.endSpell()
}

// watch gives hystrix-go one spell of trouble at a time, since its window is fixed at ten seconds: the health
// before a stall would hide it, and separate failovers would add up to one.
func (b *Breaker) watch(healthy bool) {
	if healthy {
		if b.streak++; b.streak >= b.policy.Calm {
			b.endSpell()
		} else if b.circuit != nil {
			b.circuit.report(true)
		}
		return
	}
	if b.streak = 0; b.circuit == nil {
		b.circuit = b.pool.borrow(b.policy)
	}
	// Asking first keeps the verdict from racing with the goroutine that counts this sample.
	if b.circuit.IsOpen() {
		b.open()
	} else {
		b.circuit.report(false)
	}
}

func (b *Breaker) open() {
	b.streak = 0
	b.become(Open)
	if b.policy.NeedsTrials {
		b.offerAfterPause()
	}
}

// offerAfterPause keeps offering, so that trials which never lead to a sample do not strand the breaker.
func (b *Breaker) offerAfterPause() {
	b.stopTimer()
	var timer *time.Timer
	timer = time.AfterFunc(b.policy.Pause+time.Millisecond, func() { // hystrix-go wants the pause exceeded
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.timer == timer {
			b.offerTrials()
			b.offerAfterPause()
		}
	})
	b.timer = timer
}

func (b *Breaker) offerTrials() {
	if b.circuit.AllowRequest() {
		b.trials.Store(int64(b.policy.Trials))
		b.become(HalfOpen)
	}
}

func (b *Breaker) judgeTrials(healthy bool) {
	if !healthy {
		b.open()
		return
	}
	all := int64(b.policy.Trials)
	if untried := b.trials.Swap(all) == all; untried && b.policy.NeedsTrials {
		return
	}
	if b.streak++; b.streak >= b.policy.Proof {
		b.endSpell()
		b.become(Closed)
	}
}

func (b *Breaker) endSpell() {
	b.stopTimer()
	if b.circuit != nil {
		b.pool.giveBack(b.circuit)
	}
	b.circuit, b.streak = nil, 0
}

func (b *Breaker) stopTimer() {
	if b.timer != nil {
		b.timer.Stop()
		b.timer = nil
	}
}

func (b *Breaker) become(to State) {
	if from := State(b.state.Swap(int32(to))); from != to && b.onChange != nil {
		b.onChange(from, to)
	}
}
