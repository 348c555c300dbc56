package book

import "math"

// alarm is no later than the first of some deadlines, which spares a Tick from looking through them all.
// The zero value has to look, so a snapshot need not hold it.
type alarm struct {
	at    int64
	known bool
}

// set takes in a deadline. Zero is none.
func (a *alarm) set(deadline int64) {
	if deadline != 0 {
		a.at = min(a.at, deadline)
	}
}

// due returns the members whose deadline has come, in order of name, and sets the alarm for the others.
func (r *registry[T]) due(a *alarm, now int64, deadline func(*T) int64) []*T {
	if a.known && now < a.at {
		return nil
	}
	*a = alarm{at: math.MaxInt64, known: true}
	return r.where(func(member *T) bool {
		at := deadline(member)
		if at > now {
			a.set(at)
		}
		return at != 0 && at <= now
	})
}
