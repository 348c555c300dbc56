package throttle

import "time"

// Time is nanoseconds since 1970, on the caller's clock.
type Time int64

const second = Time(time.Second)

// Monotonic turns readings of a clock into times that never go back. Its zero value is ready to use.
//
// A reading up to a second old is a late one, as from a goroutine that waited for a lock: time stands still until
// the clock catches up, so that no interval is earned twice. An older one means that the clock was set back: time
// carries on from there, so that nobody is locked out for the length of the jump.
type Monotonic struct {
	latest, offset Time
}

// At returns the time for a reading, and how far the reading lags behind it.
func (m *Monotonic) At(reading Time) (Time, time.Duration) {
	lag := m.latest - (reading + m.offset)
	switch {
	case lag <= 0:
		m.latest -= lag
	case lag <= second:
		return m.latest, time.Duration(lag)
	default:
		m.offset += lag
	}
	return m.latest, 0
}
