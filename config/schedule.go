package config

import (
	"time"
	_ "time/tzdata" // a static binary may run where there is no zone database

	"fixvenue/book"
)

// Schedule says when the venue trades, when its day rolls and when sequence numbers start again. A nil Schedule
// trades round the clock, rolls at midnight UTC and never resets.
//
// A date is its midnight in UTC, and a time of day is how far a clock in the zone reads from that date's midnight.
type Schedule struct {
	zone              *time.Location
	open, close, roll time.Duration // of a trading day; open is negative overnight, and roll may be on the morrow
	days              weekdays
	holidays          map[time.Time]bool
	resetAt           time.Duration
	resetDays         weekdays
}

type weekdays [7]bool

const day = 24 * time.Hour

// At returns where the schedule stands.
func (s *Schedule) At(now time.Time) book.Calendar {
	if s == nil {
		return book.Calendar{}
	}
	date := now.UTC().Truncate(day).Add(-2 * day)
	for !now.Before(s.instant(date, s.roll)) {
		date = date.Add(day)
	}
	shift := date.Add(day).Sub(s.instant(date, s.roll))
	if now.Add(shift).Before(date) {
		// The first hour of a 25-hour day has to be measured from the day's start.
		shift = date.Sub(s.instant(date.Add(-day), s.roll))
	}
	trading := s.days[date.Weekday()] && !s.holidays[date] && !now.Before(s.instant(date, s.open)) && now.Before(s.instant(date, s.close))
	return book.Calendar{DayShift: shift, Closed: !trading}
}

// Resets returns the latest scheduled reset of sequence numbers up to now, and the first after it. Both are zero if
// there are none.
func (s *Schedule) Resets(now time.Time) (last, next time.Time) {
	if s == nil || s.resetDays == (weekdays{}) {
		return last, next
	}
	for date := now.UTC().Truncate(day).Add(-9 * day); !next.After(now); date = date.Add(day) {
		if s.resetDays[date.Weekday()] {
			last, next = next, s.instant(date, s.resetAt)
		}
	}
	return last, next
}

// instant returns when the zone's clocks first read a time of day or later. time.Date does not promise that for a
// time that the clocks skip or repeat.
func (s *Schedule) instant(date time.Time, clock time.Duration) time.Time {
	reading := date.Add(clock)
	for from := reading.Add(-day).In(s.zone); ; {
		_, offset := from.Zone()
		_, until := from.ZoneBounds()
		switch at := reading.Add(-time.Duration(offset) * time.Second); {
		case at.Before(from):
			return from.UTC()
		case !until.After(from) || at.Before(until):
			return at
		}
		from = until
	}
}
