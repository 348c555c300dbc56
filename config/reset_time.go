package config

import (
	"slices"
	"time"
)

// ResetTime is when a schedule starts sequence numbers again, as a member's engine has to be told it.
type ResetTime struct {
	Zone   *time.Location
	At     time.Duration // after midnight
	Weekly bool
	Day    time.Weekday // if Weekly
}

// ResetTime is nil if numbers are never reset.
func (s *Schedule) ResetTime() *ResetTime {
	if s == nil || s.resetDays == (weekdays{}) {
		return nil
	}
	return &ResetTime{s.zone, s.resetAt, s.resetDays != everyDay, time.Weekday(slices.Index(s.resetDays[:], true))}
}
