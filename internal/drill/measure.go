package drill

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
)

// measure works out the figures of a run from its traders' histories.
func (r *run) measure(histories []*trader.History) *report.Result {
	s := r.scenario
	result := &report.Result{
		Name: s.Name, Event: s.Event, Members: string(s.Members), Started: r.start, Venue: r.describe(),
		Timeline: r.timeline, Engines: r.status.Engines,
		Time:     report.NewTime(string(s.Timed), r.timeTaken(histories), s.Target),
		Before:   report.In(longestSilence(histories, r.start, r.faults[0].at)),
		Recovery: report.In(longestSilence(histories, r.faults[0].at, r.ended)),
	}
	var samples []report.Sample
	for _, h := range histories {
		shift := h.Start.Sub(r.start)
		for i := range h.Requests {
			if q := &h.Requests[i]; q.Answered == 0 {
				result.Lost++
			} else if h.Start.Add(q.Sent).Before(r.ended) {
				samples = append(samples, report.Sample{Sent: shift + q.Sent, Latency: q.Answered - q.Sent})
			}
		}
		for i := range h.Reports {
			if e := &h.Reports[i]; e.Kind == book.Traded {
				result.Fills++
			} else if e.TurnedAway() || e.Reason == book.NotProcessed {
				result.TurnedAway++
			}
		}
		result.Requests += len(h.Requests)
		result.Timeline = append(result.Timeline, reconnections(h, shift)...)
		result.Disconnects += max(0, len(logons(h))-1)
	}
	slices.SortStableFunc(result.Timeline, func(a, b report.Moment) int { return cmp.Compare(a.At, b.At) })
	result.Latency = report.Summarize(samples)
	return result
}

func (r *run) timeTaken(histories []*trader.History) (longest time.Duration) {
	switch r.scenario.Timed {
	case Ready:
		return r.ready
	case Unharmed:
		histories = histories[:sparedTraders]
	case Elsewhere:
		for _, f := range r.faults {
			for _, h := range histories {
				longest = max(longest, timeToMove(h, f))
			}
		}
		return longest
	}
	return longestSilence(histories, r.faults[0].at, r.ended)
}

func longestSilence(histories []*trader.History, from, to time.Time) (longest time.Duration) {
	for _, h := range histories {
		longest = max(longest, h.LongestSilenceIn(from.Sub(h.Start), to.Sub(h.Start)))
	}
	return longest
}

// timeToMove is zero for a trader that was not at the gateway that was lost.
func timeToMove(h *trader.History, f fault) time.Duration {
	at, all := f.at.Sub(h.Start), logons(h)
	next := slices.IndexFunc(all, func(c trader.Connection) bool { return c.LoggedOn > at })
	if next < 1 || all[next-1].Gateway != f.gateway {
		return 0
	}
	return all[next].LoggedOn - at
}

func logons(h *trader.History) []trader.Connection {
	return slices.DeleteFunc(slices.Clone(h.Connections), func(c trader.Connection) bool { return c.LoggedOn == 0 })
}

func reconnections(h *trader.History, shift time.Duration) (moments []report.Moment) {
	all := logons(h)
	for i := 1; i < len(all); i++ {
		moments = append(moments,
			report.Moment{At: report.In(shift + all[i-1].Closed), What: fmt.Sprintf("%s is disconnected: %s", h.CompID, cmp.Or(all[i-1].Reason, "it logged out"))},
			report.Moment{At: report.In(shift + all[i].LoggedOn), What: fmt.Sprintf("%s is logged on at %s", h.CompID, all[i].Gateway)})
	}
	return moments
}

func (r *run) describe() report.Venue {
	v := report.Venue{CompID: r.venue.CompID, Shards: r.venue.Shards, Gateways: len(r.status.Gateways), HeartBtInt: int(r.configs[0].HeartBtInt.Seconds())}
	for _, c := range r.configs {
		v.Sessions = append(v.Sessions, fmt.Sprintf("%s (%s)", c.CompID, c.Dialect))
		for _, in := range c.Instruments {
			if !slices.Contains(v.Symbols, in.Symbol) {
				v.Symbols = append(v.Symbols, in.Symbol)
			}
		}
	}
	return v
}
