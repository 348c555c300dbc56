package metrics

import (
	"time"

	"golang.org/x/sys/unix"

	"fixvenue/internal/admission"
	"fixvenue/session"
	"fixvenue/standby"
)

// reading is the process at one moment. Metrics and alerts are both made from it.
type reading struct {
	at           time.Time
	certificates map[string]time.Time
	disk         *disk // nil if the process keeps nothing on disk
	engines      []engineReading

	keeper    Keeper // nil without a gateway, and then the rest is empty
	stall     time.Duration
	silence   []time.Duration
	census    session.Census
	limits    []admission.State // by name
	redisDown bool
}

type engineReading struct {
	namedEngine
	status  standby.Status
	history standby.History
}

// disk is in bytes.
type disk struct{ free, size float64 }

// read appends the limits to spare, since there are five for each session.
func (m *Monitor) read(spare []admission.State) *reading {
	m.mu.Lock()
	p := m.parts
	m.mu.Unlock()
	r := &reading{at: time.Now(), certificates: m.certificates, keeper: p.keeper}
	if stats := new(unix.Statfs_t); m.dataDir != "" && unix.Statfs(m.dataDir, stats) == nil {
		r.disk = &disk{float64(stats.Bavail) * float64(stats.Bsize), float64(stats.Blocks) * float64(stats.Bsize)}
	}
	for _, e := range p.engines {
		r.engines = append(r.engines, engineReading{e, e.Status(), e.History()})
	}
	if p.keeper != nil {
		r.stall, r.silence, r.census = p.keeper.Stall(), p.keeper.Silence(), p.keeper.Census()
		r.limits, r.redisDown = p.guard.AppendStates(spare), p.guard.RedisDown()
	}
	return r
}
