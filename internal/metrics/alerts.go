package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/internal/admission"
	"fixvenue/standby"
	"fixvenue/throttle"
)

// Alert is something in this process that an operator should look at.
type Alert struct {
	Name     string   `json:"name"` // that of the Prometheus rule for the same thing
	Severity Severity `json:"severity"`
	Subject  string   `json:"subject"`
	Text     string   `json:"text"`
}

// Severity says how soon.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
)

// MaxSilence is how long a shard may publish nothing, not even a tick, before it counts as down.
const MaxSilence = 3 * standby.TickEvery

// These match deploy/prometheus/alerts.yaml.
const (
	nearLimit       = 0.8
	lowDisk         = 0.2
	fullDisk        = 0.05
	maxStall        = 2 * time.Second
	maxLag          = time.Second
	certificateLead = 14 * 24 * time.Hour
	divergenceLife  = time.Hour
	failoverLife    = 10 * time.Minute
)

// holdFor keeps an alert up for long enough to be read, and one at its threshold from flickering.
const holdFor = 10 * time.Second

type heldAlert struct {
	Alert
	seen time.Time
}

// Alerts returns those of the last few seconds, the critical ones first. What takes several nodes to see, such as a
// missing standby, is not among them.
func (m *Monitor) Alerts() []Alert {
	m.mu.Lock()
	defer m.mu.Unlock()
	alerts := make([]Alert, len(m.alerts))
	for i, held := range m.alerts {
		alerts[i] = held.Alert
	}
	return alerts
}

func (m *Monitor) raise(r *reading) {
	var alerts []heldAlert
	raise := func(name string, severity Severity, subject, text string) {
		alerts = append(alerts, heldAlert{Alert{name, severity, subject, text}, r.at})
	}
	r.checkHost(raise)
	r.checkGateway(raise)
	for _, e := range r.engines {
		e.check(r.at, raise)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	alerts = append(alerts, slices.DeleteFunc(m.alerts, func(a heldAlert) bool { return r.at.Sub(a.seen) >= holdFor || r.hasLost(a.Subject) })...)
	order := func(a, b heldAlert) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Subject, b.Subject))
	}
	slices.SortStableFunc(alerts, order)
	m.alerts = slices.CompactFunc(alerts, func(a, b heldAlert) bool { return order(a, b) == 0 })
}

// hasLost reports whether an alert's subject is a limit of a session that has been removed.
func (r *reading) hasLost(subject string) bool {
	_, found := slices.BinarySearchFunc(r.limits, subject, func(limit admission.State, name string) int { return cmp.Compare(limit.Name, name) })
	return strings.HasPrefix(subject, "session/") && !found
}

type raiser func(name string, severity Severity, subject, text string)

func (r *reading) checkHost(raise raiser) {
	if d := r.disk; d != nil && d.free < lowDisk*d.size {
		name, severity := "FixvenueDiskLow", Warning
		if d.free < fullDisk*d.size {
			name, severity = "FixvenueDiskAlmostFull", Critical
		}
		raise(name, severity, "disk", fmt.Sprintf("data_dir has %.1f GiB free, or %.0f%%; the venue stops when it is full", d.free/(1<<30), 100*d.free/d.size))
	}
	for use, expiry := range r.certificates {
		if expiry.Sub(r.at) < certificateLead {
			raise("FixvenueCertificateExpiring", Warning, use+".tls", "the certificate is valid until "+expiry.UTC().Format(time.RFC3339))
		}
	}
}

func (r *reading) checkGateway(raise raiser) {
	if r.stall > maxStall {
		raise("FixvenueJournalStalled", Critical, "journal", "the journal is not answering, so nothing reaches members")
	}
	for shard, silence := range r.silence {
		if silence > MaxSilence {
			raise("FixvenueShardSilent", Critical, fmt.Sprint("shard ", shard), "no engine is publishing")
		}
	}
	if r.redisDown {
		raise("FixvenueRedisDown", Warning, "redis", "Redis is not answering, so the gateway keeps to its share of each firm's budget")
	}
	for _, limit := range r.limits {
		switch {
		case limit.Breaker == throttle.Open.String() && limit.Scope == "shard":
			raise("FixvenueShardBreakerOpen", Critical, limit.Name, "the breaker is open, and the shard's new orders are rejected")
		case limit.Breaker == throttle.Open.String():
			raise("FixvenueSessionBreakerOpen", Warning, limit.Name, "the breaker is open, and the session's new orders are rejected")
		case limit.Breaker == "" && limit.Used >= nearLimit:
			raise("FixvenueLimitNearlyReached", Warning, limit.Name, fmt.Sprintf("%.0f%% of the limit is in use", 100*limit.Used))
		}
	}
	switch halted := r.census.Counts[book.Halted]; {
	case halted == 1:
		raise("FixvenueInstrumentsHalted", Warning, "market", r.census.Halted+" is halted")
	case halted > 1:
		raise("FixvenueInstrumentsHalted", Warning, "market", fmt.Sprintf("%d instruments are halted", halted))
	}
}

func (e *engineReading) check(now time.Time, raise raiser) {
	shard := fmt.Sprint("shard ", e.shard)
	switch d := e.history.Divergence; {
	case e.status.Diverged:
		raise("FixvenueEngineDiverged", Critical, shard, "an engine has stopped, because the published events were not its own; restart the process")
		return // it reads no more, so its lag is no news
	case d != nil && now.Sub(d.Time) < divergenceLife:
		raise("FixvenueEngineDiverged", Critical, shard, fmt.Sprintf("engine %s diverged at %s", d.Node, d.Time.Format(time.RFC3339)))
	}
	if e.status.Behind > maxLag {
		raise("FixvenueEngineLagging", Warning, shard, fmt.Sprintf("an engine is %s behind", e.status.Behind.Round(100*time.Millisecond)))
	}
	for _, c := range slices.Backward(e.history.Cutovers) {
		if c.Cause == standby.Failover && now.Sub(c.Time) < failoverLife {
			raise("FixvenueFailover", Warning, shard, fmt.Sprintf("%s took over from a silent engine at %s", c.To, c.Time.Format(time.RFC3339)))
		}
	}
}
