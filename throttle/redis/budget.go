package redis

import (
	"sync"

	"fixvenue/throttle"
)

// Budget is a firm's limit across all gateways, with the methods of throttle.Shared. It is safe for concurrent use.
//
// Across gateways every limit is a token bucket of the same rate and capacity. Each gateway also applies the whole
// limit by its own algorithm, which is where a window or a queue takes effect.
type Budget struct {
	client  *Client
	key     string
	nextDue *Budget // guarded by the client

	mu      sync.Mutex
	local   *throttle.Shared
	account account
	due     bool // in the client's list
	urged   bool // and the client has been woken for it
}

// Budget returns a firm's budget; make one for each firm. While idle it costs no traffic, and it needs no closing.
// It panics on a limit that fails Check.
func (c *Client) Budget(firm string, limit throttle.Limit) *Budget {
	local, t := throttle.NewShared(limit), termsOf(limit)
	return &Budget{client: c, key: c.options.KeyPrefix + "firm:" + firm, local: local, account: account{terms: t, room: t.size}}
}

// Take decides at once. A refusal's Wait is an estimate, since other gateways draw on the same budget.
func (b *Budget) Take(now throttle.Time) throttle.Decision {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := &b.account
	lag := a.advance(now)
	a.lastAsked = a.at
	var decision throttle.Decision
	if wait := a.wait(); wait > 0 {
		decision.Wait = wait + lag
	} else if decision = b.local.Take(now); decision.OK {
		a.pay(b.gateways())
	}
	if short := a.wantsLease(); short || decision.OK {
		b.settleSoon(short)
	}
	return decision
}

// Used is how near the firm is to its limit, from 0 to 1, as far as this gateway has heard. While Redis is away, it
// is how near this gateway is to its share.
func (b *Budget) Used(now throttle.Time) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	a, used := &b.account, b.local.Used(now)
	a.advance(now)
	if b.client.Down() {
		used = min(1, used*b.gateways())
	} else if a.at < a.paceEnds {
		used = max(used, a.pace)
	}
	return max(used, a.spent())
}

// Spent is the part of the firm's capacity that is gone, from 0 to 1.
func (b *Budget) Spent(now throttle.Time) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.account.advance(now)
	return max(b.local.Spent(now), b.account.spent())
}

// Spend raises Spent to used, here at once and soon in Redis.
func (b *Budget) Spend(now throttle.Time, used float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.local.Spend(now, used)
	b.account.advance(now)
	if b.account.spend(used); b.account.knowsBetter {
		b.settleSoon(false)
	}
}

// Limit is the limit in force.
func (b *Budget) Limit() throttle.Limit { return b.local.Limit() }

// SetLimit changes the limit without a refill. Redis does not keep limits, so call it on every gateway.
func (b *Budget) SetLimit(now throttle.Time, limit throttle.Limit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.local.SetLimit(now, limit)
	b.account.advance(now)
	if t := termsOf(limit); t != b.account.terms {
		b.account.setTerms(t)
	}
}

func (b *Budget) settleSoon(urgently bool) {
	if !b.due {
		b.due = true
		b.client.addDue(b)
	}
	if urgently && !b.urged {
		b.urged = true
		b.client.urgent.Send()
	}
}

func (b *Budget) gateways() float64 { return float64(b.client.gateways.Load()) }

func (b *Budget) claim() claim {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.due, b.urged = false, false
	return b.account.claim(b.gateways())
}

func (b *Budget) settled(k claim, balance balance) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.account.settled(k, balance, b.gateways())
}

func (b *Budget) unsettled() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.account.unsettled()
}
