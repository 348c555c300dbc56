package redis

import (
	"testing"
	"time"

	"fixvenue/throttle"
)

const (
	epoch = throttle.Time(1_800_000_000 * time.Second)
	milli = throttle.Time(time.Millisecond)
)

var (
	firmLimit                  = throttle.Limit{Rate: 1000, Burst: 200}.WithDefaults()
	_         throttle.Limiter = (*Budget)(nil)
)

// unheard is a budget whose client never talks to Redis, so that a test can answer its claims.
func unheard(gateways int, limit throttle.Limit) *Budget {
	return newClient(Options{Gateways: func() int { return gateways }}).Budget("ACME", limit)
}

// drain counts the requests that pass at one instant.
func drain(b *Budget, now throttle.Time) (passed int) {
	for b.Take(now).OK {
		passed++
	}
	return passed
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestWithoutRedisAGatewayGetsItsShare(t *testing.T) {
	for _, gateways := range []int{1, 2, 4} {
		b := unheard(gateways, firmLimit)
		expect(t, "burst", drain(b, epoch), 200/gateways)
		passed := 0
		for i := range throttle.Time(10_000) {
			passed += drain(b, epoch+(i+1)*milli)
		}
		expect(t, "in ten seconds", passed, 10_000/gateways)
	}
}

func TestAShareMayBeLessThanOneASecond(t *testing.T) {
	b, passed := unheard(4, throttle.Limit{Rate: 1}.WithDefaults()), 0
	for i := range throttle.Time(40) {
		passed += drain(b, epoch+i*1000*milli)
	}
	expect(t, "in forty seconds", passed, 10)
}

func TestALeaseWaitsItsTurn(t *testing.T) {
	b := unheard(2, firmLimit)
	b.Take(epoch)
	b.settled(b.claim(), balance{room: -30})
	refusal := b.Take(epoch)
	expect(t, "wait", refusal.Wait.Round(time.Microsecond), 30*time.Millisecond)
	expect(t, "second lease", b.claim().lease, 0)
	expect(t, "early", drain(b, epoch+29*milli), 0)
	expect(t, "on time", drain(b, epoch+throttle.Time(refusal.Wait)), 10)
}

func TestAnUnusedLeaseDoesNotAddToALaterBurst(t *testing.T) {
	b := unheard(2, firmLimit)
	b.Take(epoch)
	b.settled(b.claim(), balance{room: 189})
	expect(t, "burst", drain(b, epoch+2000*milli), 100)
}

func TestCreditDrawnDuringAClaimStillCounts(t *testing.T) {
	b := unheard(2, firmLimit)
	b.Take(epoch)
	k := b.claim()
	expect(t, "meanwhile", drain(b, epoch), 99)
	b.settled(k, balance{room: 189})
	expect(t, "after the answer", drain(b, epoch), 0)
	expect(t, "owed", b.claim().owed, 99)
}

func TestRedisHearsHowLittleRoomIsLeftAfterAnOutage(t *testing.T) {
	b := unheard(2, firmLimit)
	drain(b, epoch)
	b.claim()
	b.unsettled()
	expect(t, "room", b.claim().atMost, 0)
	expect(t, "room in the claim after", b.claim().atMost, 200)
}

func TestAChangeOfLimitIsNoRefill(t *testing.T) {
	b, doubled := unheard(2, firmLimit), throttle.Limit{Rate: 2000, Burst: 400}.WithDefaults()
	for range 50 {
		b.Take(epoch)
	}
	stale := b.claim()
	b.SetLimit(epoch, doubled)
	b.settled(stale, balance{room: 140})
	expect(t, "limit", b.Limit(), doubled)
	expect(t, "spent", b.Spent(epoch), 0.5)
	expect(t, "burst", drain(b, epoch), 100)
}

func TestALargerBurstDoesNotLengthenADebt(t *testing.T) {
	b := unheard(2, firmLimit)
	b.Take(epoch)
	b.settled(b.claim(), balance{room: -30})
	b.SetLimit(epoch, throttle.Limit{Rate: 100, Burst: 1_000_000}.WithDefaults())
	expect(t, "wait", b.Take(epoch).Wait.Round(time.Microsecond), 40*time.Millisecond)
}

func TestSpendOutlastsAnAnswerOnItsWay(t *testing.T) {
	b := unheard(2, firmLimit)
	k := b.claim()
	b.Spend(epoch, 0.75)
	b.settled(k, balance{room: 190})
	expect(t, "room", b.claim().atMost, 50)
}

func TestEachGatewayAppliesTheAlgorithm(t *testing.T) {
	b := unheard(1, throttle.Limit{Algorithm: throttle.LeakyBucket, Rate: 100, Queue: 5})
	b.Take(epoch)
	expect(t, "second", b.Take(epoch), throttle.Decision{OK: true, Wait: 10 * time.Millisecond})
}

func TestUsedIsOfTheShareWhileRedisIsAway(t *testing.T) {
	b := unheard(2, firmLimit)
	b.client.down.Store(true)
	for i := range throttle.Time(800) {
		b.Take(epoch + i*milli*5/2)
	}
	expect(t, "used", b.Used(epoch+2000*milli), 0.8)
}

func TestTakeDoesNotAllocate(t *testing.T) {
	b, now := unheard(2, firmLimit), epoch
	expect(t, "allocations", testing.AllocsPerRun(100, func() {
		now += 10 * milli
		drain(b, now)
		b.client.due = nil
		b.claim()
	}), 0)
}

func BenchmarkTake(b *testing.B) {
	budget, now := unheard(2, firmLimit), epoch
	for b.Loop() {
		now += 2 * milli
		budget.Take(now)
	}
}
