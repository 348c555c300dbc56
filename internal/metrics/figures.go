package metrics

import (
	"maps"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
)

// Point is what one gateway did in a second. Points can be added up, which percentiles cannot.
type Point struct {
	Time int64 `json:"t"` // the second's end, in seconds since 1970
	Counts
	// Latency counts batches of answers, by the upper bound of their bucket in microseconds.
	Latency map[int64]float64 `json:"latency,omitempty"`
}

// Counts is how many of each thing there were.
type Counts struct {
	Requests  float64 `json:"requests,omitempty"`
	Reports   float64 `json:"reports,omitempty"`
	Trades    float64 `json:"trades,omitempty"` // half the fills reported, since each side may be on its own gateway
	Rejects   float64 `json:"rejects,omitempty"`
	Throttled float64 `json:"throttled,omitempty"`
}

// Figures is what the venue did in a second.
type Figures struct {
	Time time.Time
	Counts
	P50, P99 time.Duration // from a request's arrival to its answer; zero if there was none
}

// KeptPoints is how many seconds a gateway remembers.
const KeptPoints = 300

// Points returns this gateway's points after a time, oldest first.
func (m *Monitor) Points(after time.Time) []Point {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.points), func(p Point) bool { return p.Time <= after.Unix() })
}

// record adds the point since the last sample. After a pause of the process, it has the pause's average.
func (m *Monitor) record(r *reading) {
	families, _ := m.meters.Gather() // it returns what it could, and a scrape shows the error
	totals := totalsOf(families)
	totals.Time = r.at.Unix()
	for _, limit := range r.limits {
		totals.Throttled += float64(limit.Refused)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := m.totals; last != nil && totals.Time > last.Time {
		point, share := Point{Time: totals.Time}, 1/float64(totals.Time-last.Time)
		point.add(totals, share)
		point.add(last, -share)
		point.Throttled = max(0, point.Throttled) // a session's count goes when the session does
		maps.DeleteFunc(point.Latency, func(_ int64, count float64) bool { return count <= 0 })
		m.points = append(m.points[max(0, len(m.points)+1-KeptPoints):], point)
	}
	m.totals = totals
}

func totalsOf(families []*dto.MetricFamily) *Point {
	p := &Point{Latency: map[int64]float64{}}
	for _, f := range families {
		for _, series := range f.GetMetric() {
			count := series.GetCounter().GetValue()
			switch f.GetName() {
			case "fixvenue_requests_total":
				p.Requests += count
			case "fixvenue_reports_total":
				p.Reports += count
			case "fixvenue_fills_total":
				p.Trades += count / 2
			case "fixvenue_rejects_total":
				p.Rejects += count
			case "fixvenue_latency_seconds":
				if slices.ContainsFunc(series.GetLabel(), func(l *dto.LabelPair) bool { return l.GetValue() == "total" }) {
					p.addHistogram(series.GetHistogram())
				}
			}
		}
	}
	return p
}

// addHistogram gives what is beyond the last bucket one of twice its bound.
func (p *Point) addHistogram(h *dto.Histogram) {
	var (
		bound int64
		below uint64
	)
	for _, bucket := range h.GetBucket() {
		bound = int64(bucket.GetUpperBound()*1e6 + 0.5)
		p.Latency[bound], below = float64(bucket.GetCumulativeCount()-below), bucket.GetCumulativeCount()
	}
	p.Latency[2*bound] = float64(h.GetSampleCount() - below)
}

func (p *Point) add(other *Point, weight float64) {
	p.Requests += weight * other.Requests
	p.Reports += weight * other.Reports
	p.Trades += weight * other.Trades
	p.Rejects += weight * other.Rejects
	p.Throttled += weight * other.Throttled
	if p.Latency == nil {
		p.Latency = map[int64]float64{}
	}
	for bound, count := range other.Latency {
		p.Latency[bound] += weight * count
	}
}

// Merge adds up the points of several gateways, and returns the figures oldest first.
func Merge(gateways ...[]Point) []Figures {
	sums := map[int64]Point{}
	for _, point := range slices.Concat(gateways...) {
		sum := sums[point.Time]
		sum.add(&point, 1)
		sums[point.Time] = sum
	}
	figures := make([]Figures, 0, len(sums))
	for _, second := range slices.Sorted(maps.Keys(sums)) {
		sum := sums[second]
		figures = append(figures, Figures{time.Unix(second, 0).UTC(), sum.Counts, sum.quantile(0.5), sum.quantile(0.99)})
	}
	return figures
}

// quantile interpolates as Prometheus does, within a bucket that starts at half its bound.
func (p *Point) quantile(q float64) time.Duration {
	var rank float64
	for _, count := range p.Latency {
		rank += q * count
	}
	for _, bound := range slices.Sorted(maps.Keys(p.Latency)) {
		count := p.Latency[bound]
		if count > 0 && rank <= count {
			return time.Duration(float64(bound) / 2 * (1 + rank/count) * float64(time.Microsecond))
		}
		rank -= count
	}
	return 0
}
