package config

import (
	"strings"
	"time"
)

var everyDay = weekdays{true, true, true, true, true, true, true}

func readSchedule(v value) *Schedule {
	if !v.given() {
		return nil
	}
	m := v.mapping("time_zone", "open", "close", "days", "holidays", "day_roll", "sequence_reset", "reset_time", "reset_day")
	s := &Schedule{zone: m.get("time_zone").required("time_zone: America/New_York").zone(), days: everyDay, holidays: map[time.Time]bool{}}
	s.readHours(m)
	if m.get("days").given() {
		s.days = weekdays{}
	}
	for _, entry := range m.get("days").oneOrMore("list the trading days, or remove the key to trade on all") {
		s.days[entry.weekday()] = true
	}
	for _, entry := range m.get("holidays").oneOrMore("list some dates, or remove the key") {
		s.holidays[entry.moment(time.DateOnly, "a date; write year-month-day, such as 2030-12-25")] = true
	}
	s.readResets(m)
	return s
}

func (s *Schedule) readHours(m mapping) {
	opens, closes, rolls := m.get("open"), m.get("close"), m.get("day_roll")
	if !opens.given() && !closes.given() {
		s.roll = endOfDay(rolls.clock(0))
		s.open, s.close = s.roll-day, s.roll
		return
	}
	s.open, s.close = opens.required("open: 09:30").clock(0), endOfDay(closes.required("close: 16:00").clock(0))
	if s.open >= s.close {
		s.open -= day
	}
	if s.roll = rolls.clock(s.close); s.roll < s.close {
		s.roll += day
	}
	if s.roll > s.open+day {
		rolls.fail("is within the trading hours; choose a time from close to open, or remove the key to roll at the close")
	}
}

// endOfDay takes midnight for the one that ends a date.
func endOfDay(clock time.Duration) time.Duration {
	if clock == 0 {
		return day
	}
	return clock
}

func (s *Schedule) readResets(m mapping) {
	often, at, on := m.get("sequence_reset"), m.get("reset_time"), m.get("reset_day")
	s.resetAt = at.clock(s.roll % day)
	switch often.choice("", "daily", "weekly") {
	case "daily":
		s.resetDays = everyDay
		if on.given() {
			on.fail("is for a weekly reset; remove it, or set `sequence_reset: weekly`")
		}
	case "weekly":
		s.resetDays[on.weekday()] = true
	default:
		if at.given() || on.given() {
			often.required("sequence_reset: weekly")
		}
	}
}

func (v value) zone() *time.Location {
	name := v.name(maxNameLength)
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" { // nodes may differ in that
		v.fail("%s is not a time zone; write a name from the IANA database, such as Europe/London or UTC", quote(name))
		return time.UTC
	}
	return zone
}

// clock is a time of day.
func (v value) clock(fallback time.Duration) time.Duration {
	layout := "15:04"
	switch text := v.text(); {
	case text == "":
		return fallback
	case text == "24:00":
		return day
	case strings.Count(text, ":") > 1:
		layout = time.TimeOnly
	}
	t := v.moment(layout, "a time of day; write hours and minutes on the 24-hour clock, such as 09:30")
	return t.Sub(t.Truncate(day))
}

func (v value) moment(layout, wanted string) time.Time {
	text := v.text()
	t, err := time.Parse(layout, text)
	if err != nil && text != "" {
		v.fail("%s is not %s", quote(text), wanted)
	}
	return t
}

// weekday is Sunday if absent.
func (v value) weekday() time.Weekday {
	text := v.text()
	for d := range time.Weekday(len(everyDay)) {
		if name := d.String(); text == "" || strings.EqualFold(text, name) || strings.EqualFold(text, name[:3]) {
			return d
		}
	}
	v.fail("%s is not a day of the week; list each one, as in [mon, tue, wed, thu, fri]", quote(text))
	return time.Sunday
}
