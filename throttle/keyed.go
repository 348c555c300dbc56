package throttle

import (
	"maps"
	"sync"
)

// Keyed gives each key, such as an address, a limiter of its own, in bounded memory. It is safe for concurrent use.
type Keyed[K comparable] struct {
	mu       sync.Mutex
	limit    Limit
	limiters map[K]Limiter
	crowd    Limiter // shared by new keys while there is no room for more
	swept    Time
}

const maxKeys = 10_000

// NewKeyed returns a limiter that has seen no key. It panics on a limit that fails Check.
func NewKeyed[K comparable](limit Limit) *Keyed[K] {
	return &Keyed[K]{limit: limit, limiters: map[K]Limiter{}, crowd: New(limit)}
}

// Take decides on one request from key.
func (k *Keyed[K]) Take(key K, now Time) Decision {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.limiter(key, now).Take(now)
}

// Used is Limiter's Used, for one key.
func (k *Keyed[K]) Used(key K, now Time) float64 {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.limiter(key, now).Used(now)
}

// Exhausted reports whether Take would refuse key.
func (k *Keyed[K]) Exhausted(key K, now Time) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return (1-k.limiter(key, now).Spent(now))*float64(k.limit.Capacity()) < 1
}

// SetLimit changes every key's limit without a refill.
func (k *Keyed[K]) SetLimit(now Time, limit Limit) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.limit, k.crowd = limit, New(limit)
	for key, old := range k.limiters {
		k.limiters[key] = New(limit)
		k.limiters[key].Spend(now, old.Spent(now))
	}
}

func (k *Keyed[K]) limiter(key K, now Time) Limiter {
	if l := k.limiters[key]; l != nil {
		return l
	}
	if len(k.limiters) == maxKeys && now-k.swept > 1e9 { // a sweep a second, however many keys are new
		k.swept = now
		maps.DeleteFunc(k.limiters, func(_ K, l Limiter) bool { return l.Spent(now) == 0 })
	}
	if len(k.limiters) == maxKeys {
		return k.crowd
	}
	l := New(k.limit)
	k.limiters[key] = l
	return l
}
