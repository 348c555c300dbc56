package bench

import (
	"fmt"
	"slices"

	"fixvenue/internal/drill/report"
)

// Plan is the load to allow, and limits that hold the tested sessions and one gateway to it.
type Plan struct {
	Rate    int           `json:"rate"`
	Spare   int           `json:"spare_percent"` // of the peak
	P99     report.Millis `json:"p99_ms"`
	Goal    report.Millis `json:"goal_ms"`
	GoalMet bool          `json:"goal_met"`
	Gateway Limit         `json:"gateway_requests"`
	Orders  Limit         `json:"session_orders"`
	Cancels Limit         `json:"session_cancels"`
}

// Limit is a token bucket.
type Limit struct {
	Rate  int `json:"rate"`
	Burst int `json:"burst"`
}

// plan takes 70% of the peak, or 60%, if that and every load from 50% up kept to the goal. Otherwise it takes 50%.
func (c *Capacity) plan(goal report.Millis) *Plan {
	at := slices.Index(shares, 50)
	for c.Loads[at].P99 <= goal && shares[at+1] <= 70 && c.Loads[at+1].P99 <= goal {
		at++
	}
	load := c.Loads[at]
	// A burst is served at the peak rate, and all the bursts together must not hold anybody up for longer than the goal.
	burst := min(int(float64(c.Peak.Answered)*goal.Seconds()), load.Offered)
	share := func(steps, among int) Limit {
		return Limit{max(1, load.Offered*steps/len(Mixed)/among), max(1, burst*steps/len(Mixed)/among)}
	}
	cancels := len(slices.DeleteFunc(slices.Clone(Mixed), func(s step) bool { return s != cancel }))
	return &Plan{
		Rate: load.Offered, Spare: 100 - shares[at], P99: load.P99, Goal: goal, GoalMet: load.P99 <= goal,
		Gateway: share(len(Mixed)-cancels, 1), Orders: share(len(Mixed)-cancels, c.Sessions), Cancels: share(cancels, c.Sessions),
	}
}

func (l Limit) String() string { return fmt.Sprintf("{rate: %d, burst: %d}", l.Rate, l.Burst) }
