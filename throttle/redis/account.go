package redis

import (
	"math"
	"time"

	"fixvenue/throttle"
)

// account is one gateway's view of a firm's token bucket in Redis. A request is paid for from a lease if there is
// one, or else passes on credit if the bucket should have room by now. Credit is what lets a firm's first orders
// through after a rest. Each gateway assumes that all the others draw as much credit as it does, so with no word
// from Redis, an account is a bucket for this gateway's share: the fallback needs no mode of its own.
type account struct {
	terms
	clock throttle.Monotonic
	at    throttle.Time
	room  float64 // what Redis last said, refilled since and less the credit drawn

	held, waiting float64 // leased: for use now, and for when the room is back up to zero
	owed, passed  float64 // since the last claim
	lastAsked     throttle.Time
	knowsBetter   bool // than Redis how little room there is

	pace     float64
	paceEnds throttle.Time
}

// terms are a limit as a token bucket.
type terms struct {
	rate, size, paceSeconds float64
	block                   float64 // how much is leased at once
	leaseLife               throttle.Time
}

const (
	blocksPerSecond = 100
	// A lease lapses after this many blocks' time without a request. Kept, it would add to a later burst; dropped
	// sooner, it would cost the firm more than a few percent of its rate.
	leaseLifeBlocks = 100
)

func termsOf(limit throttle.Limit) terms {
	rate := float64(limit.Sustained())
	block := max(1, math.Floor(rate/blocksPerSecond))
	return terms{
		rate: rate, block: block, paceSeconds: float64(limit.PaceSeconds()),
		size:      max(float64(limit.Capacity()), 2*block-1), // a smaller bucket would overflow between leases
		leaseLife: throttle.Time(leaseLifeBlocks * block / rate * float64(time.Second)),
	}
}

// advance brings the account up to a reading of the clock, and says how far that reading lags.
func (a *account) advance(reading throttle.Time) time.Duration {
	now, lag := a.clock.At(reading)
	a.room = min(a.size, a.room+float64(now-a.at)*a.rate/float64(time.Second))
	a.at = now
	if a.room >= 0 {
		a.held, a.waiting = a.held+a.waiting, 0
	}
	if now-a.lastAsked > a.leaseLife {
		a.held = 0
	}
	return lag
}

// wait is how long until a request can be paid for, unless other gateways get there first.
func (a *account) wait() time.Duration {
	short := 1 - a.room
	if a.held > 0 || short <= 0 {
		return 0
	}
	if a.waiting > 0 {
		short = -a.room
	}
	return time.Duration(short/a.rate*float64(time.Second)) + 1
}

func (a *account) pay(gateways float64) {
	a.passed++
	if a.held > 0 {
		a.held--
		return
	}
	a.owed++
	a.room -= gateways
}

func (a *account) wantsLease() bool { return a.held < a.block && a.waiting == 0 }

func (a *account) spent() float64 { return min(1, max(0, 1-(a.room+a.held+a.waiting)/a.size)) }

func (a *account) spend(part float64) {
	if part > a.spent() {
		a.room, a.held, a.knowsBetter = min(a.room, (1-min(part, 1))*a.size), 0, true
	}
}

// setTerms keeps the same part of the bucket spent, and any debt as long in repaying, as the script does.
func (a *account) setTerms(t terms) {
	if a.room < 0 {
		a.room *= t.rate / a.rate
	} else {
		a.room *= t.size / a.size
	}
	a.owed *= t.size / a.size
	a.terms, a.held, a.waiting, a.pace = t, 0, 0, 0
}

func (a *account) claim(gateways float64) claim {
	k := claim{terms: a.terms, owed: a.owed, passed: a.passed, atMost: a.size}
	if a.wantsLease() {
		k.lease = a.block
	}
	if a.knowsBetter {
		k.atMost = min(a.size, max(0, a.room+a.owed*gateways))
	}
	a.owed, a.passed, a.knowsBetter = 0, 0, false
	return k
}

func (a *account) settled(k claim, b balance, gateways float64) {
	if k.terms != a.terms {
		return
	}
	room := b.room - a.owed*gateways // what passed while the claim was on its way
	if a.knowsBetter {
		room = min(room, a.room)
	}
	a.room = room
	a.waiting += k.lease
	a.pace, a.paceEnds = min(1, b.pace), a.at+throttle.Time(a.paceSeconds)*throttle.Time(time.Second)
}

// unsettled forgives the credit, which stayed within this gateway's share. Redis may come back with a full bucket,
// so the next claim says how little room is left.
func (a *account) unsettled() {
	a.owed, a.passed, a.knowsBetter = 0, 0, true
}
