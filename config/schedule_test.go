package config

import (
	"fmt"
	"testing"
	"time"

	"fixvenue/book"
)

func schedule(t *testing.T, keys string) *Schedule {
	t.Helper()
	return mustParse(t, complete("schedule: {"+keys+"}")).Schedule
}

func utc(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestScheduleGivesTheTradingDayAndWhetherItIsOpen(t *testing.T) {
	const (
		weekdays = ", days: [mon, tue, wed, thu, fri]"
		stocks   = "time_zone: America/New_York, open: 09:30, close: 16:00, holidays: 2027-07-05" + weekdays
		futures  = "time_zone: America/Chicago, open: 17:00, close: 16:00" + weekdays
		currency = "time_zone: America/New_York, day_roll: 17:00" + weekdays
	)
	for _, c := range []struct{ name, keys, at, want string }{
		{"before the open in winter", stocks, "2027-03-12 14:29", "03-12 closed"},
		{"at the open in winter", stocks, "2027-03-12 14:30", "03-12 open"},
		{"the close rolls the day", stocks, "2027-03-12 21:00", "03-13 closed"},
		{"a Saturday", stocks, "2027-03-13 15:00", "03-13 closed"},
		{"at the open in summer", stocks, "2027-03-15 13:30", "03-15 open"},
		{"a holiday", stocks, "2027-07-05 15:00", "07-05 closed"},
		{"a roll after midnight ends the day before", stocks + ", day_roll: 02:00", "2027-03-12 06:59", "03-11 closed"},
		{"Sunday evening is Monday's", futures, "2027-01-03 23:00", "01-04 open"},
		{"the daily break", futures, "2027-01-04 22:30", "01-05 closed"},
		{"Friday evening is Saturday's", futures, "2027-01-08 23:30", "01-09 closed"},
		{"before the week starts", currency, "2027-11-07 21:59", "11-07 closed"},
		{"the week starts", currency, "2027-11-07 22:00", "11-08 open"},
		{"the first hour of a 25-hour day", currency, "2027-11-06 21:00", "11-07 closed"},
		{"before a skipped midnight", "time_zone: America/Havana", "2027-03-14 04:59", "03-13 open"},
		{"a skipped midnight", "time_zone: America/Havana", "2027-03-14 05:00", "03-14 open"},
		{"a repeated time counts the first time", "time_zone: Europe/London, day_roll: 01:30", "2027-10-31 00:30", "11-01 open"},
		{"the end of a leap year", "time_zone: Pacific/Auckland", "2040-12-31 11:00", "01-01 open"},
	} {
		at := utc(t, c.at)
		calendar := schedule(t, c.keys).At(at)
		got := at.Add(calendar.DayShift).Format("01-02 ") + map[bool]string{true: "closed", false: "open"}[calendar.Closed]
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestEachDayRollsOnceAllYear(t *testing.T) {
	for _, zone := range []string{"America/New_York", "Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		for _, roll := range []string{"00:00", "01:30", "02:15", "17:00"} {
			s := schedule(t, fmt.Sprintf("time_zone: %s, day_roll: %s", zone, roll))
			date := func(at time.Time) time.Time { return at.Add(s.At(at).DayShift).Truncate(day) }
			at := utc(t, "2027-01-01 00:00")
			for last := date(at); at.Year() == 2027; at = at.Add(45 * time.Minute) {
				now := date(at)
				if step := now.Sub(last); step != 0 && step != day || s.At(at).Closed {
					t.Fatalf("%s, rolling at %s: at %v the day went from %v to %v, or was closed", zone, roll, at, last, now)
				}
				last = now
			}
		}
	}
}

func TestResets(t *testing.T) {
	for _, c := range []struct{ keys, at, last, next string }{
		{"sequence_reset: daily, day_roll: 17:00", "2027-03-13 22:00", "2027-03-13 22:00", "2027-03-14 21:00"},
		{"sequence_reset: daily, reset_time: 02:30", "2027-03-14 06:59", "2027-03-13 07:30", "2027-03-14 07:00"},
		{"sequence_reset: daily, reset_time: 01:30", "2027-11-07 06:30", "2027-11-07 05:30", "2027-11-08 06:30"},
		{"sequence_reset: weekly", "2027-01-10 04:59", "2027-01-03 05:00", "2027-01-10 05:00"},
		{"sequence_reset: weekly, reset_day: Saturday, reset_time: 23:00", "2027-01-10 03:59", "2027-01-03 04:00", "2027-01-10 04:00"},
	} {
		last, next := schedule(t, "time_zone: America/New_York, "+c.keys).Resets(utc(t, c.at))
		same(t, []time.Time{last, next}, []time.Time{utc(t, c.last), utc(t, c.next)})
	}
	for _, s := range []*Schedule{nil, schedule(t, "time_zone: UTC")} {
		last, next := s.Resets(time.Now())
		same(t, []time.Time{last, next}, []time.Time{{}, {}})
		same(t, s.At(time.Now()), book.Calendar{})
	}
}
