package operate

import (
	"context"
	"sync"
	"time"
)

// memo shares one costly answer among all who ask at about the same time, so that ten consoles cost what one does.
type memo[T any] struct {
	mu      sync.Mutex
	started time.Time
	result  func() (T, error)
}

const (
	// fresh is a little less than a console's second between calls.
	fresh = 750 * time.Millisecond
	// fetchWait bounds a fetch, which goes on for the others when the caller that began it has gone.
	fetchWait = 8 * time.Second
)

// get returns what fetch returned, if it was called within life. A failure is kept only while it is fresh.
func (m *memo[T]) get(ctx context.Context, life time.Duration, fetch func(context.Context) (T, error)) (T, error) {
	m.mu.Lock()
	age := time.Since(m.started)
	if age >= life {
		age, m.started = 0, time.Now()
		m.result = sync.OnceValues(func() (T, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchWait)
			defer cancel()
			return fetch(ctx)
		})
	}
	result := m.result
	m.mu.Unlock()
	value, err := result()
	if err != nil && age >= fresh && life > fresh {
		return m.get(ctx, fresh, fetch)
	}
	return value, err
}

func (m *memo[T]) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.started = time.Time{}
}
