package throttle

import "sync"

// Shared is a Limiter that is safe for concurrent use, and whose limit can change: the budget of a firm or a gateway.
type Shared struct {
	mu      sync.Mutex
	limit   Limit
	limiter Limiter
}

// NewShared returns a budget with nothing spent. It panics on a limit that fails Check.
func NewShared(limit Limit) *Shared { return &Shared{limit: limit, limiter: New(limit)} }

// Take is Limiter's Take.
func (s *Shared) Take(now Time) Decision {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limiter.Take(now)
}

// Used is Limiter's Used.
func (s *Shared) Used(now Time) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limiter.Used(now)
}

// Spent is Limiter's Spent.
func (s *Shared) Spent(now Time) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limiter.Spent(now)
}

// Spend is Limiter's Spend.
func (s *Shared) Spend(now Time, used float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limiter.Spend(now, used)
}

// Limit is the limit in force.
func (s *Shared) Limit() Limit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limit
}

// SetLimit changes the limit without a refill: the same part of the new one is spent as of the old.
func (s *Shared) SetLimit(now Time, limit Limit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if limit != s.limit {
		next := New(limit)
		next.Spend(now, s.limiter.Spent(now))
		s.limit, s.limiter = limit, next
	}
}
