// Package admission applies a gateway's throttles and breakers. They decide only as a request or a connection comes
// in: what has been taken is never refused later. Every warning, trip and recovery goes to the journal and the metrics.
package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/spec/record"
	"fixvenue/throttle"
	"fixvenue/throttle/redis"
)

// Guard is every limit of one gateway.
type Guard struct {
	keeper  *session.Keeper
	logger  *slog.Logger
	notices chan notice

	mu       sync.Mutex
	knobs    map[string]knob // by name
	sorted   []knob          // the same by name, or nil if they have changed
	settings settings
	members  map[string]*Member
	firms    firms

	shards   []*breaker
	requests *budget
	door     door
	redis    *redis.Client // nil for none
}

// notice is something for the journal to record.
type notice struct {
	compID string
	entry  record.Entry
}

// maxNotices is how many may wait for a journal that has stalled. Later ones go only to the process's log.
const maxNotices = 4096

// New returns the limits in cfg, as operators have changed them. Run must follow it. gateways says how many are
// alive, for sharing out firms' budgets while Redis is away; nil means one.
func New(cfg *config.Venue, keeper *session.Keeper, gateways func() int) *Guard {
	g := &Guard{keeper: keeper, logger: keeper.Logger, notices: make(chan notice, maxNotices), knobs: map[string]knob{}}
	g.settings.applied = map[string]json.RawMessage{}
	g.requests = g.newBudget(Subject{Scope: "gateway", Limit: "requests"}, cfg.FIX.Limits.Requests, nil)
	g.door.init(g, cfg.FIX.Limits)
	for shard := range cfg.Shards {
		g.shards = append(g.shards, g.newBreaker(Subject{"shard", fmt.Sprint(shard), "breaker"}, throttle.ShardPolicy()))
	}
	g.initFirms(cfg, gateways)
	g.Enrol(cfg.Sessions)
	g.settings.started = true
	return g
}

// Enrol says which sessions there are. One whose firm and throttles are as before keeps what it has used of them.
func (g *Guard) Enrol(sessions []config.Session) {
	g.mu.Lock()
	defer g.mu.Unlock()
	before := g.members
	g.members = map[string]*Member{}
	for _, s := range sessions {
		if m := before[s.CompID]; m != nil && m.terms == s.Throttle && m.firm.Owner == s.Firm {
			g.members[s.CompID] = m
			delete(before, s.CompID)
		}
	}
	for _, m := range before {
		for _, k := range m.knobs() {
			g.drop(k)
		}
	}
	for _, s := range sessions {
		if g.members[s.CompID] == nil {
			g.members[s.CompID] = g.newMember(s, g.firmBudget(s.Firm))
		}
	}
	g.dropIdleFirms()
	g.applySettings()
}

func (g *Guard) drop(k knob) {
	k.close()
	delete(g.knobs, k.String())
	g.sorted = nil
	delete(g.settings.applied, k.String())
}

// Member returns an enrolled session's limits.
func (g *Guard) Member(compID string) *Member {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.members[compID]
}

// Run feeds the breakers, follows operators' changes and journals notices until ctx ends.
func (g *Guard) Run(ctx context.Context) error {
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		for _, k := range g.knobs {
			k.close()
		}
		if g.redis != nil {
			_ = g.redis.Close() // its leases run out by themselves
		}
	}()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case n := <-g.notices:
				if err := g.keeper.Note(ctx, []byte(n.compID), n.entry); err != nil {
					return err
				}
			}
		}
	})
	group.Go(func() error {
		for wake.AtNext(ctx, throttle.SampleEvery) == nil {
			g.sample()
		}
		return ctx.Err()
	})
	return group.Wait()
}

const (
	// stalledAfter is how long a shard or the journal must leave work waiting to make a sample unhealthy.
	// An idle journal is read only five times a second.
	stalledAfter = 500 * time.Millisecond
	// silentAfter is how long an idle shard may go without a tick. A standby takes over after two seconds.
	silentAfter = 3 * time.Second
)

func (g *Guard) sample() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, version := g.keeper.Settings(); version != g.settings.version {
		g.applySettings()
	}
	journal, silence := g.keeper.Stall(), g.keeper.Silence()
	for shard, b := range g.shards {
		b.Sample(max(journal, g.keeper.ShardStall(shard)) < stalledAfter && silence[shard] < silentAfter)
	}
	for _, m := range g.members {
		m.sample()
	}
}

// Notice logs and journals a warning, a trip or a recovery. compID may be empty.
func (g *Guard) Notice(level slog.Level, compID, text string) {
	g.logger.Log(context.Background(), level, text)
	select {
	case g.notices <- notice{compID, record.Entry{Kind: record.Notice, Time: session.Now(), Data: []byte(text)}}:
	default:
	}
}

func now() throttle.Time { return throttle.Time(session.Now()) }

// await takes one request from a limiter, however long that needs.
func await(ctx context.Context, take func(throttle.Time) throttle.Decision) error {
	for {
		decision := take(now())
		if decision.OK {
			return nil
		}
		if err := wake.Sleep(ctx, decision.Wait); err != nil {
			return err
		}
	}
}
