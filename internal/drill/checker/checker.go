// Package checker judges a run by what its traders saw, never by the venue's own counters. It names each breach of
// the promises: one outcome, durable before visible, one history, and sessions that outlive engines.
package checker

import (
	"fmt"

	"fixvenue/internal/drill/trader"
)

// Breach is evidence that a promise was broken.
type Breach struct {
	Rule   Rule   `json:"rule"`
	Where  string `json:"where"` // a session or a shard
	Detail string `json:"detail"`
}

func (b Breach) String() string { return fmt.Sprintf("%s: %s: %s", b.Rule, b.Where, b.Detail) }

// Rule names a kind of breach.
type Rule string

// One outcome.
const (
	Unanswered      Rule = "unanswered"
	AnsweredTwice   Rule = "answered-twice"
	Unasked         Rule = "unasked" // an answer to a request that was never sent
	SessionReject   Rule = "session-reject"
	ExecIDReused    Rule = "execid-reused"
	OrderIDReused   Rule = "orderid-reused"
	RejectedAndLive Rule = "rejected-and-live"
	NotOpen         Rule = "not-open" // a fill, cancel or replace of an order that was not open
	WrongOrder      Rule = "wrong-order"
	Overfill        Rule = "overfill"
	ThroughLimit    Rule = "through-limit"
	OneSidedTrade   Rule = "one-sided-trade"
)

// Durable before visible.
const (
	Gap             Rule = "gap"
	NumberReused    Rule = "number-reused"
	ResendDiffers   Rule = "resend-differs"
	ResendShort     Rule = "resend-short"
	ReportGapFilled Rule = "report-gap-filled"
)

// One history.
const (
	ReportsDiffer   Rule = "reports-differ"
	EventsDiffer    Rule = "events-differ"
	SnapshotDiffers Rule = "snapshot-differs"
)

// The services tell the same history.
const (
	MassCountDiffers  Rule = "mass-count-differs"
	CopyDiffers       Rule = "drop-copy-differs"
	MarketDataDiffers Rule = "market-data-differs"
	CanceledInError   Rule = "canceled-with-no-disconnect"
	NotCanceled       Rule = "not-canceled-on-disconnect"
)

// Sessions outlive engines.
const (
	Noticed   Rule = "members-noticed" // a disconnect, a refusal, a gap or a repeat, where there was to be none
	NotMoved  Rule = "not-moved"       // a member did not get from a lost gateway to another
	Leak      Rule = "leak"            // a node's memory, goroutines or descriptors grew
	Unhealthy Rule = "not-recovered"   // the venue did not come back whole, with equal state hashes
)

// Check returns the breaches that show in the histories alone. They must be those of everyone who traded the
// symbols, and the traders must have settled.
func Check(histories []*trader.History) []Breach {
	f := checkOwn(histories)
	f.checkTrades(histories)
	return f.breaches
}

// CheckOwn is Check for traders that may have traded with others, so it does not look for the other side of a trade.
func CheckOwn(histories []*trader.History) []Breach { return checkOwn(histories).breaches }

func checkOwn(histories []*trader.History) *findings {
	f := &findings{}
	for _, h := range histories {
		f.checkAnswers(h)
		f.checkOrders(h)
		f.checkMassCancels(h)
		f.checkNumbers(h)
	}
	f.checkIDs(histories)
	return f
}

// maxPerRule keeps one fault from burying the others under its echoes.
const maxPerRule = 10

type findings struct {
	breaches []Breach
	counts   map[Rule]int
}

func (f *findings) add(rule Rule, where, format string, args ...any) {
	if f.counts == nil {
		f.counts = map[Rule]int{}
	}
	if f.counts[rule]++; f.counts[rule] <= maxPerRule {
		f.breaches = append(f.breaches, Breach{rule, where, fmt.Sprintf(format, args...)})
	}
}
