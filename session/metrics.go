package session

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"fixvenue/book"
)

// meters are touched once for each batch, not for each message.
type meters struct {
	answers, reports, fills, rejects prometheus.Counter
	journal, book, flush, total      prometheus.Observer
	all                              []prometheus.Collector
}

func newMeters(k *Keeper) meters {
	var m meters
	counter := func(name, help string) prometheus.Counter {
		c := prometheus.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
		m.all = append(m.all, c)
		return c
	}
	m.answers = counter("fixvenue_requests_total", "Requests that a book has answered.")
	m.rejects = counter("fixvenue_rejects_total", "Orders and replaces that a book has refused for a fault of the member's.")
	m.reports = counter("fixvenue_reports_total", "Reports of the books' events that were sent to members, drop copies included.")
	m.fills = counter("fixvenue_fills_total", "Fills reported to the members that own the orders; a trade has two.")
	latency := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "fixvenue_latency_seconds", Buckets: prometheus.ExponentialBuckets(25e-6, 2, 18),
		Help: "By batch. journal is a commit, and flush the wait for it to be durable. For the batch's oldest request, book is from its arrival to its answer's, and total to the socket.",
	}, []string{"stage"})
	m.journal, m.book = latency.WithLabelValues("journal"), latency.WithLabelValues("book")
	m.flush, m.total = latency.WithLabelValues("flush"), latency.WithLabelValues("total")
	m.all = append(m.all, latency,
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "fixvenue_sessions_logged_on", Help: "Sessions connected to this gateway."},
			func() float64 { return float64(len(k.connected())) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "fixvenue_journal_stall_seconds", Help: "Time since the journal last answered."},
			func() float64 { return k.Stall().Seconds() }))
	for shard := range k.Shards {
		m.all = append(m.all, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "fixvenue_shard_silence_seconds", Help: "Time since an event was read, up to the gateway's uptime.",
			ConstLabels: prometheus.Labels{"shard": strconv.Itoa(shard)},
		}, func() float64 { return min(k.Silence()[shard], k.uptime()).Seconds() }))
	}
	return m
}

// observeSince does nothing for a zero start.
func observeSince(o prometheus.Observer, start book.Time) {
	if start != 0 {
		o.Observe(max(0, time.Duration(Now()-start).Seconds()))
	}
}

// Describe implements prometheus.Collector.
func (k *Keeper) Describe(descs chan<- *prometheus.Desc) { prometheus.DescribeByCollect(k, descs) }

// Collect implements prometheus.Collector.
func (k *Keeper) Collect(metrics chan<- prometheus.Metric) {
	for _, c := range k.meters.all {
		c.Collect(metrics)
	}
}
