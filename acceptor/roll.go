package acceptor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"fixvenue/internal/roster"
)

// roll is the members that the port knows.
type roll struct {
	mu       sync.RWMutex
	members  map[string]*member       // by CompID
	leaving  map[string]chan struct{} // by CompID: closed once no replaced member has a connection
	stopping sync.WaitGroup
}

func (r *roll) find(compID string) *member {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.members[compID]
}

// Enrol says which sessions there are. Each that has gone or changed is logged out, unless only its password has changed.
// One that cannot be started is left out.
func (a *Acceptor) Enrol(members []*roster.Member) (failures error) {
	r := &a.roll
	r.mu.Lock()
	defer r.mu.Unlock()
	gone := maps.Clone(r.members)
	for _, standing := range members {
		turn := make(chan struct{}, 1)
		if old := gone[standing.CompID]; old != nil {
			delete(gone, standing.CompID)
			reason := whyReplace(old.standing, standing)
			if reason == nil {
				old.setPassword(standing.Password)
				continue
			}
			r.dismiss(old, reason)
			turn = old.turn
		}
		m, err := newMember(a, standing, turn)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("starting session %s: %w", standing.CompID, err))
			continue
		}
		r.members[m.CompID] = m
	}
	for _, m := range gone {
		r.dismiss(m, errRemoved)
	}
	return failures
}

func whyReplace(old, now *roster.Member) error {
	if old == now {
		return nil
	}
	terms := now.Session
	terms.Password = old.Password
	switch {
	case now.Disabled && !old.Disabled:
		return errDisabled
	case now.Disabled != old.Disabled || now.Problem != old.Problem || !reflect.DeepEqual(terms, old.Session):
		return errChanged
	case now.Logout != old.Logout:
		return errLoggedOut
	}
	return nil
}

// dismiss takes a member off the roll, and stops it once its connection has ended. The caller holds mu.
func (r *roll) dismiss(m *member, reason error) {
	delete(r.members, m.CompID)
	m.retire(reason)
	earlier, left := r.leaving[m.CompID], make(chan struct{})
	r.leaving[m.CompID] = left
	r.stopping.Go(func() {
		m.serving.Lock()
		m.serving.Unlock() //nolint:staticcheck // no connection can follow the one that it has waited for
		if earlier != nil {
			<-earlier
		}
		close(left)
		if m.engine != nil {
			m.engine.Stop()
		}
	})
}

// AwaitLogout returns once any connection that Enrol has ended for a session is over.
func (a *Acceptor) AwaitLogout(ctx context.Context, compID string) error {
	a.roll.mu.RLock()
	left := a.roll.leaving[compID]
	a.roll.mu.RUnlock()
	if left == nil {
		return nil
	}
	select {
	case <-left:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close stops the QuickFIX/Go sessions.
func (a *Acceptor) Close() {
	_ = a.Enrol(nil) // only starting one can fail
	a.roll.stopping.Wait()
}
