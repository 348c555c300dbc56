package metrics

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/session"
	"fixvenue/standby"
)

// gateway is a keeper and a guard that say what a test tells them to.
type gateway struct {
	*prometheus.Registry
	requests, fills prometheus.Counter
	latency         *prometheus.HistogramVec

	mu     sync.Mutex
	limits []admission.State
}

func newGateway() *gateway {
	g := &gateway{
		Registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounter(prometheus.CounterOpts{Name: "fixvenue_requests_total"}),
		fills:    prometheus.NewCounter(prometheus.CounterOpts{Name: "fixvenue_fills_total"}),
		latency:  prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "fixvenue_latency_seconds", Buckets: []float64{0.001, 0.002, 0.004}}, []string{"stage"}),
	}
	g.MustRegister(g.requests, g.fills, g.latency)
	return g
}

func (*gateway) Stall() time.Duration     { return 0 }
func (*gateway) Silence() []time.Duration { return []time.Duration{time.Second} }
func (*gateway) Census() session.Census   { return session.Census{} }
func (*gateway) RedisDown() bool          { return false }

func (g *gateway) AppendStates(states []admission.State) []admission.State {
	g.mu.Lock()
	defer g.mu.Unlock()
	return append(states, g.limits...)
}

func (g *gateway) set(limits ...admission.State) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.limits = limits
}

func (g *gateway) answer(n int, seconds float64) {
	for range n {
		g.requests.Inc()
		g.latency.WithLabelValues("total").Observe(seconds)
		g.latency.WithLabelValues("flush").Observe(0)
	}
}

func watch(t *testing.T, g *gateway) *Monitor {
	m := New(&config.Venue{}, "gw", "")
	m.AddGateway(g, g)
	go m.Run(t.Context())
	return m
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestFiguresAddUpOverGateways(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fast, slow, start := newGateway(), newGateway(), time.Now().UTC()
		a, b := watch(t, fast), watch(t, slow)
		fast.answer(1000, 1) // before the first sample
		pass(time.Second)
		fast.answer(98, 0.0015)
		slow.answer(2, 0.1)
		fast.fills.Add(3)
		slow.fills.Add(1)
		slow.set(admission.State{Refused: 5})
		pass(2 * time.Second)

		want := []Figures{
			{Time: start.Add(2 * time.Second), Counts: Counts{Requests: 100, Trades: 2, Throttled: 5}, P50: 1510204, P99: 6 * time.Millisecond},
			{Time: start.Add(3 * time.Second)},
		}
		if diff := cmp.Diff(want, Merge(a.Points(start), b.Points(start))); diff != "" {
			t.Error(diff)
		}
		pass(time.Hour)
		if all, latest := a.Points(start), a.Points(time.Now().Add(-2*time.Second)); len(all) != KeptPoints || len(latest) != 2 {
			t.Errorf("%d points, and %d in the last two seconds", len(all), len(latest))
		}
	})
}

func TestAnAlertOutlastsItsCauseByAFewSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGateway()
		m := watch(t, g)
		g.set(admission.State{Name: "session/A/orders", Used: 0.8}, admission.State{Name: "session/B/orders", Used: 0.79})
		pass(time.Second)
		g.set(admission.State{Name: "session/A/orders", Used: 0.9})
		pass(time.Second)
		g.set(admission.State{Name: "session/A/orders"})
		pass(holdFor - time.Second)
		want := []Alert{{"FixvenueLimitNearlyReached", Warning, "session/A/orders", "90% of the limit is in use"}}
		if diff := cmp.Diff(want, m.Alerts()); diff != "" {
			t.Error(diff)
		}
		if pass(time.Second); len(m.Alerts()) > 0 {
			t.Error(m.Alerts())
		}
	})
}

func TestAnAlertGoesWithItsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGateway()
		m := watch(t, g)
		g.set(admission.State{Name: "session/A/breaker", Breaker: "open"})
		if pass(time.Second); len(m.Alerts()) != 1 {
			t.Fatal(m.Alerts())
		}
		g.set()
		if pass(time.Second); len(m.Alerts()) > 0 {
			t.Error(m.Alerts())
		}
	})
}

func TestEachTroubleRaisesTheAlertOfItsRule(t *testing.T) {
	rules, err := os.ReadFile("../../deploy/prometheus/alerts.yaml")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	engine := func(status standby.Status, history standby.History) []engineReading {
		return []engineReading{{status: status, history: history}}
	}
	breaker := func(scope string) []admission.State {
		return []admission.State{{Subject: admission.Subject{Scope: scope}, Breaker: "open"}}
	}
	old := now.Add(-2 * time.Hour)
	for _, c := range []struct {
		want string
		reading
	}{
		{"", reading{disk: &disk{20, 100}, certificates: map[string]time.Time{"fix": now.AddDate(0, 0, 15)}}},
		{"", reading{engines: engine(standby.Status{}, standby.History{
			Cutovers:   []standby.Cutover{{Time: old, Cause: standby.Failover}, {Time: now, Cause: standby.Rotation}},
			Divergence: &standby.Divergence{Time: old},
		})}},
		{"FixvenueDiskLow", reading{disk: &disk{19, 100}}},
		{"FixvenueDiskAlmostFull", reading{disk: &disk{4, 100}}},
		{"FixvenueCertificateExpiring", reading{certificates: map[string]time.Time{"fix": now.AddDate(0, 0, 13)}}},
		{"FixvenueJournalStalled", reading{stall: 3 * time.Second}},
		{"FixvenueShardSilent", reading{silence: []time.Duration{0, 4 * time.Second}}},
		{"FixvenueRedisDown", reading{redisDown: true}},
		{"FixvenueShardBreakerOpen", reading{limits: breaker("shard")}},
		{"FixvenueSessionBreakerOpen", reading{limits: breaker("session")}},
		{"FixvenueInstrumentsHalted", reading{census: session.Census{Counts: [...]int{book.Halted: 1, book.Closed: 1}}}},
		{"FixvenueEngineLagging", reading{engines: engine(standby.Status{Behind: 2 * time.Second}, standby.History{})}},
		{"FixvenueEngineDiverged", reading{engines: engine(standby.Status{Behind: time.Hour, Diverged: true}, standby.History{})}},
		{"FixvenueEngineDiverged", reading{engines: engine(standby.Status{}, standby.History{Divergence: &standby.Divergence{Time: now}})}},
		{"FixvenueFailover", reading{engines: engine(standby.Status{}, standby.History{Cutovers: []standby.Cutover{{Time: now, Cause: standby.Failover}}})}},
	} {
		var (
			m     Monitor
			names []string
		)
		c.at = now
		m.raise(&c.reading)
		for _, alert := range m.Alerts() {
			names = append(names, alert.Name)
			_, rule, _ := strings.Cut(string(rules), "- alert: "+alert.Name+"\n")
			if rule, _, _ = strings.Cut(rule, "- alert: "); !strings.Contains(rule, "severity: "+string(alert.Severity)) {
				t.Errorf("there is no %s rule named %s", alert.Severity, alert.Name)
			}
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheCertificatesAndTheConnectionsAreServed(t *testing.T) {
	certificate := &tls.Config{Certificates: []tls.Certificate{{Leaf: &x509.Certificate{NotAfter: time.Unix(5000, 0)}}}}
	m, g := New(&config.Venue{Kafka: &config.Kafka{TLS: certificate}, Etcd: &config.Etcd{TLS: &tls.Config{}}}, "gw", ""), newGateway()
	m.AddGateway(g, g)
	g.set(admission.State{Name: "gateway/connections", Value: admission.Value{Max: 49}, Used: 1. / 49})
	const want = `# HELP fixvenue_certificate_expiry_timestamp_seconds When a certificate of the venue's own expires.
# TYPE fixvenue_certificate_expiry_timestamp_seconds gauge
fixvenue_certificate_expiry_timestamp_seconds{use="kafka"} 5000
# HELP fixvenue_connections Connections to the FIX port, logged on or not.
# TYPE fixvenue_connections gauge
fixvenue_connections 1
`
	registry := prometheus.NewRegistry()
	registry.MustRegister(m)
	if err := testutil.GatherAndCompare(registry, strings.NewReader(want), "fixvenue_certificate_expiry_timestamp_seconds", "fixvenue_connections"); err != nil {
		t.Error(err)
	}
}

// BenchmarkSample is what each second costs a gateway with a thousand sessions, but for the guard's own share.
func BenchmarkSample(b *testing.B) {
	m, g := New(&config.Venue{}, "gw", b.TempDir()), newGateway()
	m.AddGateway(g, g)
	for i := range 6000 {
		g.limits = append(g.limits, admission.State{Name: fmt.Sprint(i)})
	}
	for b.Loop() {
		r := m.read(nil)
		m.raise(r)
		m.record(r)
	}
}
