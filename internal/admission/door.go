package admission

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"fixvenue/config"
	"fixvenue/throttle"
)

// door is the limits on connections, which apply before anybody is known.
type door struct {
	total, perAddress *count
	logons            *budget
	attempts          *throttle.Keyed[netip.Prefix]
	failures          *throttle.Keyed[netip.Prefix] // wrong passwords that had to be hashed
	refusals          *throttle.Keyed[netip.Prefix] // refused connections that were journalled

	mu    sync.Mutex
	open  map[netip.Prefix]int
	count int
}

// logonWait is how long an attempt waits for its address's budget.
const logonWait = 2 * time.Second

// failureLimit keeps one address from taking more than about a tenth of a core in hashing.
var failureLimit = throttle.Limit{Rate: 2, Burst: 10}.WithDefaults()

// journalLimit keeps one address from filling the disk with refused logons.
var journalLimit = throttle.Limit{Rate: 5, Burst: 5000}.WithDefaults()

// source is what counts as one address. An IPv6 host has a whole /64 to choose from.
func source(address netip.Addr) netip.Prefix {
	prefix, _ := address.Prefix(min(64, address.BitLen()))
	return prefix
}

// byAddress lets a budget set the limit of every address.
type byAddress struct{ *throttle.Keyed[netip.Prefix] }

func (byAddress) Take(throttle.Time) throttle.Decision { return throttle.Decision{OK: true} }
func (byAddress) Used(throttle.Time) float64           { return 0 }

func (d *door) init(g *Guard, limits config.PortLimits) {
	d.total = g.newCount(Subject{Scope: "gateway", Limit: "connections"}, limits.Connections)
	d.perAddress = g.newCount(Subject{Scope: "gateway", Limit: "connections_per_address"}, limits.ConnectionsPerAddress)
	d.attempts, d.failures = throttle.NewKeyed[netip.Prefix](limits.Logons), throttle.NewKeyed[netip.Prefix](failureLimit)
	d.logons = g.newBudget(Subject{Scope: "gateway", Limit: "logons"}, limits.Logons, func(string, throttle.Limit) Limiter { return byAddress{d.attempts} })
	d.refusals = throttle.NewKeyed[netip.Prefix](journalLimit)
	d.open = map[netip.Prefix]int{}
}

// Enter reports whether a new connection may stay. If so, Leave must follow.
func (g *Guard) Enter(address netip.Addr) bool {
	d, from := &g.door, source(address)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.open[from] >= d.perAddress.note(d.open[from]+1):
		d.perAddress.turnAway(now(), address)
	case d.count >= d.total.note(d.count+1):
		d.total.turnAway(now(), address)
	default:
		d.open[from]++
		d.count++
		return true
	}
	return false
}

// Leave undoes Enter.
func (g *Guard) Leave(address netip.Addr) {
	d, from := &g.door, source(address)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.count--
	d.open[from]--
	d.total.note(d.count)
	if d.perAddress.note(d.open[from]); d.open[from] == 0 {
		delete(d.open, from)
	}
}

// Attempt reports whether an address may try to log on, after a short wait if need be.
func (g *Guard) Attempt(ctx context.Context, address netip.Addr) bool {
	d, from := &g.door, source(address)
	ctx, cancel := context.WithTimeout(ctx, logonWait)
	defer cancel()
	err := await(ctx, func(now throttle.Time) throttle.Decision { return d.attempts.Take(from, now) })
	if d.logons.observe(now(), d.attempts.Used(from, now())); err != nil {
		d.logons.turnAway(now(), address)
	}
	return err == nil
}

// Journals reports whether a refused connection is to be journalled and told why. If not, it has been counted.
func (g *Guard) Journals(address netip.Addr) bool {
	ok := g.door.refusals.Take(source(address), now()).OK
	if !ok {
		g.door.logons.turnAway(now(), address)
	}
	return ok
}

// Hash calls matches, which hashes a password, unless the address has given too many wrong ones lately.
func (g *Guard) Hash(address netip.Addr, matches func() bool) (matched, tried bool) {
	d, from := &g.door, source(address)
	if d.failures.Exhausted(from, now()) {
		d.logons.refused.Add(1)
		return false, false
	}
	if matched = matches(); !matched {
		d.failures.Take(from, now())
	}
	return matched, true
}
