package report

import (
	"cmp"
	"slices"
	"time"
)

// Latency is how long requests waited for their answers.
type Latency struct {
	Median Millis  `json:"p50_ms"`
	P99    Millis  `json:"p99_ms"`
	Max    Millis  `json:"max_ms"`
	Rate   int     `json:"rate"` // requests sent each second, on average
	Slices []Slice `json:"slices"`
}

// Slice is the requests that were sent in a short time.
type Slice struct {
	At     Millis `json:"at_ms"`
	Median Millis `json:"p50_ms"`
	Max    Millis `json:"max_ms"`
}

// Sample is one request.
type Sample struct {
	Sent, Latency time.Duration
}

const maxSlices = 240

// Summarize sorts samples, and returns their summary.
func Summarize(samples []Sample) Latency {
	if len(samples) == 0 {
		return Latency{}
	}
	slices.SortFunc(samples, func(a, b Sample) int { return cmp.Compare(a.Sent, b.Sent) })
	first, last := samples[0].Sent, samples[len(samples)-1].Sent
	width := last/maxSlices + 1
	l := Latency{Rate: int(float64(len(samples)) / max(last-first, time.Millisecond).Seconds())}
	for rest := samples; len(rest) > 0; {
		start := rest[0].Sent.Truncate(width)
		n, _ := slices.BinarySearchFunc(rest, start+width, func(s Sample, end time.Duration) int { return cmp.Compare(s.Sent, end) })
		median, _, worst := percentiles(rest[:n])
		l.Slices, rest = append(l.Slices, Slice{In(start), median, worst}), rest[n:]
	}
	l.Median, l.P99, l.Max = percentiles(samples)
	return l
}

func percentiles(samples []Sample) (median, p99, worst Millis) {
	slices.SortFunc(samples, func(a, b Sample) int { return cmp.Compare(a.Latency, b.Latency) })
	n := len(samples)
	return In(samples[n/2].Latency), In(samples[n*99/100].Latency), In(samples[n-1].Latency)
}
