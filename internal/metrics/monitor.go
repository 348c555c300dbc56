// Package metrics watches one process. It serves what the engines, the gateway and the disk know to Prometheus, and
// keeps the figures and the alerts that the console shows. No label comes from a member, and nothing here is on an
// order's path.
package metrics

import (
	"context"
	"crypto/tls"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/version"
	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/standby"
)

// Monitor is a prometheus.Collector of a process's parts. Each may be added at any time.
type Monitor struct {
	node         string
	build        version.Build
	dataDir      string
	certificates map[string]time.Time // when each expires, by the key that it is under
	meters       *prometheus.Registry // the keeper's alone, so that sampling them is cheap

	mu     sync.Mutex
	parts  parts
	totals *Point // since the start, as of the last sample
	points []Point
	alerts []heldAlert
}

type parts struct {
	engines []namedEngine
	keeper  Keeper
	guard   Guard
}

type namedEngine struct {
	Engine
	shard   int
	replica string
}

// Engine is a *standby.Engine.
type Engine interface {
	Status() standby.Status
	History() standby.History
}

// Keeper is a *session.Keeper.
type Keeper interface {
	prometheus.Collector
	Stall() time.Duration
	Silence() []time.Duration
	Census() session.Census
}

// Guard is an *admission.Guard.
type Guard interface {
	AppendStates([]admission.State) []admission.State
	RedisDown() bool
}

// New returns the monitor of the process that operators call node. dataDir is empty if it keeps nothing on disk.
func New(cfg *config.Venue, node, dataDir string) *Monitor {
	return &Monitor{node: node, build: version.Read(), dataDir: dataDir, certificates: expiries(cfg), meters: prometheus.NewRegistry()}
}

// AddEngine adds an engine. replica tells it from another of its shard in this process, and is otherwise empty.
func (m *Monitor) AddEngine(engine Engine, shard int, replica string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.parts.engines = append(slices.Clip(m.parts.engines), namedEngine{engine, shard, replica})
}

// AddGateway adds the process's gateway. The keeper's metrics are served with the monitor's; the guard's are not.
func (m *Monitor) AddGateway(keeper Keeper, guard Guard) {
	m.meters.MustRegister(keeper)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.parts.keeper, m.parts.guard = keeper, guard
}

// Run takes a sample on each second until ctx ends, so that those of different gateways line up.
func (m *Monitor) Run(ctx context.Context) {
	for r := new(reading); wake.AtNext(ctx, time.Second) == nil; {
		r = m.read(r.limits[:0])
		m.raise(r)
		if r.keeper != nil {
			m.record(r)
		}
	}
}

func expiries(cfg *config.Venue) map[string]time.Time {
	uses := map[string]*tls.Config{"fix": cfg.FIX.TLS, "admin": cfg.Admin.TLS}
	if cfg.Kafka != nil {
		uses["kafka"] = cfg.Kafka.TLS
	}
	if cfg.Etcd != nil {
		uses["etcd"] = cfg.Etcd.TLS
	}
	if cfg.Redis != nil {
		uses["redis"] = cfg.Redis.TLS
	}
	times := map[string]time.Time{}
	for use, settings := range uses {
		if settings != nil && len(settings.Certificates) > 0 && settings.Certificates[0].Leaf != nil {
			times[use] = settings.Certificates[0].Leaf.NotAfter
		}
	}
	return times
}
