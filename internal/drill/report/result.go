package report

import (
	"fmt"
	"time"

	"fixvenue/internal/control"
	"fixvenue/internal/drill/checker"
)

// Result is one scenario.
type Result struct {
	Name    string    `json:"name"`
	Event   string    `json:"event"`
	Members string    `json:"members_may_see"`
	Started time.Time `json:"started"`
	Venue   Venue     `json:"venue"`

	Checks   []Check          `json:"checks"`
	Breaches []checker.Breach `json:"breaches,omitempty"`

	Time     Time   `json:"time"`
	Recovery Millis `json:"recovery_ms"`       // the longest that any trader waited and heard nothing, from the first fault on
	Before   Millis `json:"silence_before_ms"` // the same, before it

	Requests    int `json:"requests"`
	Lost        int `json:"lost"`        // never answered
	TurnedAway  int `json:"turned_away"` // rejected because of the fault
	Fills       int `json:"fills"`
	Disconnects int `json:"disconnects"`

	Timeline []Moment               `json:"timeline"`
	Engines  []control.EngineStatus `json:"engines"` // at the end
	Latency  Latency                `json:"latency"`
}

// Venue is what a scenario ran on.
type Venue struct {
	CompID     string   `json:"comp_id"`
	Shards     int      `json:"shards"`
	Gateways   int      `json:"gateways"`
	Sessions   []string `json:"sessions"`
	Symbols    []string `json:"symbols"`
	HeartBtInt int      `json:"heartbeat_s"`
}

// Check is something that was to be true.
type Check struct {
	Claim   string  `json:"claim"`
	Outcome Outcome `json:"outcome"`
	Why     string  `json:"why,omitempty"` // it was not checked
}

// Outcome is how a check or a scenario went.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "unchecked"
)

// Moment is an entry in a timeline.
type Moment struct {
	At    Millis `json:"at_ms"`
	What  string `json:"what"`
	Fault bool   `json:"fault,omitempty"`
}

// Check records a check that was made.
func (r *Result) Check(claim string, breaches []checker.Breach) {
	r.Checks, r.Breaches = append(r.Checks, Check{Claim: claim, Outcome: outcome(len(breaches) == 0)}), append(r.Breaches, breaches...)
}

// Skip records a check that could not be made.
func (r *Result) Skip(claim, why string) { r.Checks = append(r.Checks, Check{claim, Skipped, why}) }

// Passed reports whether there was no breach.
func (r *Result) Passed() bool { return len(r.Breaches) == 0 }

// Verdict is Passed in a word.
func (r *Result) Verdict() Outcome { return outcome(r.Passed()) }

func outcome(passed bool) Outcome {
	if passed {
		return Passed
	}
	return Failed
}

// Time is a scenario's measurement.
type Time struct {
	What   string `json:"what"`
	Took   Millis `json:"ms"`
	Target Millis `json:"target_ms,omitempty"`
}

// NewTime returns a measurement. A target of zero is none.
func NewTime(what string, took, target time.Duration) Time { return Time{what, In(took), In(target)} }

// Missed reports whether it took longer than a target.
func (t Time) Missed() bool { return t.Target > 0 && t.Took > t.Target }

func (t Time) String() string { return fmt.Sprintf("%s %s", t.Took, t.What) }

// Verdict compares the time with its target.
func (t Time) Verdict() string {
	switch {
	case t.Target == 0:
		return "no target"
	case t.Missed():
		return fmt.Sprintf("%s missed", t.Target)
	}
	return fmt.Sprintf("%s met", t.Target)
}

// Millis is a duration in milliseconds.
type Millis float64

// In converts a duration.
func In(d time.Duration) Millis { return Millis(d.Microseconds()) / 1000 }

func (m Millis) String() string {
	switch {
	case m >= 100_000:
		return fmt.Sprintf("%.0f s", m.Seconds())
	case m >= 1000:
		return fmt.Sprintf("%.3g s", m.Seconds())
	case m >= 10:
		return fmt.Sprintf("%.0f ms", float64(m))
	}
	return fmt.Sprintf("%.2g ms", float64(m))
}

// Seconds converts the duration.
func (m Millis) Seconds() float64 { return float64(m) / 1000 }
