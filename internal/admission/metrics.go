package admission

import (
	"github.com/prometheus/client_golang/prometheus"

	"fixvenue/throttle"
)

// The labels all come from the configuration, so members cannot add to them.
var (
	usedMetric       = describe("limit_used_ratio", "How much of a limit is in use, from 0 to 1.")
	refusedMetric    = describe("throttled_total", "Requests and connections refused by a limit or a breaker.")
	warningsMetric   = describe("limit_warnings_total", "Warnings that a limit has reached 80%.")
	stateMetric      = describe("breaker_state", "0 closed, 1 half-open, 2 open.")
	tripsMetric      = describe("breaker_trips_total", "Times that a breaker has left the closed state.")
	recoveriesMetric = describe("breaker_recoveries_total", "Times that a breaker has closed again.")
	redisMetric      = prometheus.NewDesc("fixvenue_redis_up", "0 while this gateway keeps to its share of firms' budgets.", nil, nil)

	stateNumbers = map[string]float64{throttle.HalfOpen.String(): 1, throttle.Open.String(): 2}
)

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("fixvenue_"+name, help, []string{"scope", "owner", "limit"}, nil)
}

// Describe implements prometheus.Collector.
func (g *Guard) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(g, out) }

// Collect implements prometheus.Collector.
func (g *Guard) Collect(out chan<- prometheus.Metric) {
	if g.redis != nil {
		out <- prometheus.MustNewConstMetric(redisMetric, prometheus.GaugeValue, map[bool]float64{false: 1}[g.redis.Down()])
	}
	for _, s := range g.States() {
		send := func(metric *prometheus.Desc, kind prometheus.ValueType, value float64) {
			out <- prometheus.MustNewConstMetric(metric, kind, value, s.Scope, s.Owner, s.Limit)
		}
		send(refusedMetric, prometheus.CounterValue, float64(s.Refused))
		if s.Breaker == "" {
			send(usedMetric, prometheus.GaugeValue, s.Used)
			send(warningsMetric, prometheus.CounterValue, float64(s.Warnings))
			continue
		}
		send(stateMetric, prometheus.GaugeValue, stateNumbers[s.Breaker])
		send(tripsMetric, prometheus.CounterValue, float64(s.Trips))
		send(recoveriesMetric, prometheus.CounterValue, float64(s.Recoveries))
	}
}
