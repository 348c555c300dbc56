// Package wake has the ways in which the venue's goroutines wait, each ended by a context.
package wake

import (
	"context"
	"sync"
	"time"
)

// Signal tells one goroutine that it has work. Signals sent while it is busy count as one.
type Signal chan struct{}

// New returns a signal that has not been sent.
func New() Signal { return make(Signal, 1) }

// Send never blocks.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait returns when the signal has been sent since the last Wait.
func (s Signal) Wait(ctx context.Context) error {
	select {
	case <-s:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Until waits on cond, whose lock the caller holds, until ready reports true.
func Until(ctx context.Context, cond *sync.Cond, ready func() bool) error {
	if ready() {
		return nil
	}
	defer context.AfterFunc(ctx, func() {
		cond.L.Lock()
		defer cond.L.Unlock()
		cond.Broadcast()
	})()
	for !ready() {
		if err := ctx.Err(); err != nil {
			return err
		}
		cond.Wait()
	}
	return nil
}

// Sleep is time.Sleep, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// AtNext sleeps until the clock reaches a multiple of period. Loops that use it wake an idle process together, and
// waking costs more than most of them do.
func AtNext(ctx context.Context, period time.Duration) error {
	now := time.Now() // read once: were the clock set back before a second reading, the sleep would be as long as the step
	return Sleep(ctx, period-now.Sub(now.Truncate(period)))
}

// Cond is a sync.Cond whose wait ends with a context. A broadcast costs nothing while nobody waits.
type Cond struct{ wake chan struct{} }

// Wait releases held until the next Broadcast.
func (s *Cond) Wait(ctx context.Context, held *sync.Mutex) error {
	if s.wake == nil {
		s.wake = make(chan struct{})
	}
	wake := s.wake
	held.Unlock()
	defer held.Lock()
	select {
	case <-wake:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Broadcast needs the lock that Wait is given.
func (s *Cond) Broadcast() {
	if s.wake != nil {
		close(s.wake)
		s.wake = nil
	}
}
