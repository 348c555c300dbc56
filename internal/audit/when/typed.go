package when

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// typed is the parts of a time that somebody wrote.
type typed struct {
	date     time.Time // midnight UTC; zero if there was none
	daysAgo  int       // for today and yesterday
	hasDate  bool
	clock    time.Duration
	hasClock bool
	ago      time.Duration
	relative bool
	zone     zone // with no Location if there was none
}

var (
	agoForm     = regexp.MustCompile(`^(\d{1,5}) ?(s|sec|second|m|min|minute|h|hr|hour|d|day)s? ago$`)
	weekdayForm = regexp.MustCompile(`(?i)^(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? `)
	wordForm    = regexp.MustCompile(`(?i)\b(today|yesterday)\b`)
	isoForm     = regexp.MustCompile(`(?i)\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T|_|-|\b)`)
	compactForm = regexp.MustCompile(`(?i)^(\d{4})(\d\d)(\d\d)(?:T|-|\b)`)
	slashForm   = regexp.MustCompile(`\b(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b`)
	dayFirst    = regexp.MustCompile(`(?i)(?:^| )(\d\d?)(?:st|nd|rd|th)?[ -]?([a-z]{3,9})\.?,?[ -]?(\d{4})\b`)
	monthFirst  = regexp.MustCompile(`(?i)\b([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b`)
	clockForm   = regexp.MustCompile(`(?i)(?:^| )(\d\d?)(?::([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])\.?m\b\.?)?| ?([ap])\.?m\b\.?)`)
	rangeForm   = regexp.MustCompile(`^(-|to) ?\d\d?:\d\d`)
	periodForm  = regexp.MustCompile(`(?i)(?:^| )(\d\d?):(\d\d)(?: ?a\.?m\.?)?-(\d\d?):(\d\d)(?: |$)`)
	fillerForm  = regexp.MustCompile(`(?i)\b(at|on|in)\b|[,()]`)

	units = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}

	errForm = errors.New(`write a time such as "2027-01-04 14:00", "4 Jan 2027 2pm New York", 14:05:30.25, yesterday or "10 minutes ago"`)

	errTwoTimes = errors.New("that looks like two times; give the start and the end separately, or write an offset as UTC-05:00")
)

func parse(text string) (t typed, err error) {
	text = strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "−", "-")
	if strings.EqualFold(text, "now") {
		return typed{relative: true}, nil
	}
	if m := agoForm.FindStringSubmatch(strings.ToLower(text)); m != nil {
		return typed{relative: true, ago: time.Duration(number(m[1])) * units[m[2][0]]}, nil
	}
	// An offset is seldom run on to a time without seconds, and 09:30-10:00 would pass for a morning in Hawaii.
	if m := periodForm.FindStringSubmatch(text); m != nil && 60*number(m[3])+number(m[4]) > 60*number(m[1])+number(m[2]) {
		return t, errTwoTimes
	}
	weekday := take(&text, weekdayForm)
	text = strings.TrimSpace(text)
	if err := errors.Join(t.takeDate(&text), t.takeClock(&text)); err != nil {
		return t, err
	}
	rest := strings.TrimSpace(fillerForm.ReplaceAllString(text, " "))
	switch {
	case !t.hasDate && rangeForm.MatchString(rest):
		return t, errTwoTimes
	case !t.hasDate && !t.hasClock, strings.ContainsAny(rest, "0123456789") && !offsetForm.MatchString(strings.ToUpper(rest)):
		return t, errForm
	case weekday != nil && t.date.IsZero():
		return t, errors.New("a day of the week does not say which week; give the date, such as 2027-01-04")
	case weekday != nil && !strings.HasPrefix(strings.ToLower(t.date.Weekday().String()), strings.ToLower(weekday[1])):
		return t, fmt.Errorf("%s is a %s; correct the date, or leave the day of the week out", t.date.Format(time.DateOnly), t.date.Weekday())
	}
	if rest != "" {
		t.zone, err = parseZone(rest)
	}
	return t, err
}

// take removes the first match of a form from text, and returns its groups.
func take(text *string, form *regexp.Regexp) []string {
	m := form.FindStringSubmatch(*text)
	if at := form.FindStringIndex(*text); at != nil {
		*text = (*text)[:at[0]] + " " + (*text)[at[1]:]
	}
	return m
}

func (t *typed) takeDate(text *string) error {
	var year, month, day int
	if m := take(text, wordForm); m != nil {
		if t.hasDate = true; strings.EqualFold(m[1], "yesterday") {
			t.daysAgo = 1
		}
		return nil
	} else if m = take(text, isoForm); m != nil {
		year, month, day = number(m[1]), number(m[2]), number(m[3])
	} else if m = take(text, compactForm); m != nil {
		year, month, day = number(m[1]), number(m[2]), number(m[3])
	} else if m = take(text, slashForm); m != nil {
		year, month, day = number(m[3]), number(m[1]), number(m[2])
		if month > 12 {
			month, day = day, month
		} else if day <= 12 && day != month && day*month != 0 {
			return fmt.Errorf("the date could be %d %s or %d %s; write %04d-%02d-%02d or %04[5]d-%02[7]d-%02[6]d",
				day, time.Month(month), month, time.Month(day), year, month, day)
		}
	} else if m = take(text, dayFirst); m != nil {
		year, month, day = number(m[3]), monthOf(m[2]), number(m[1])
	} else if m = take(text, monthFirst); m != nil {
		year, month, day = number(m[3]), monthOf(m[1]), number(m[2])
	} else {
		return nil
	}
	t.date, t.hasDate = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC), true
	switch {
	case t.date.Day() != day || int(t.date.Month()) != month:
		return errors.New("the calendar has no such date; write year-month-day, such as 2027-01-04")
	case year < 1971 || year > 2261:
		return errors.New("the year must be from 1971 to 2261")
	}
	return nil
}

func monthOf(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(name)) {
			return int(month)
		}
	}
	return 0
}

func (t *typed) takeClock(text *string) error {
	m := take(text, clockForm)
	if m == nil {
		return nil
	}
	hour, half := number(m[1]), strings.ToLower(m[5]+m[6])
	if half != "" && (hour < 1 || hour > 12) {
		return errors.New("with am or pm the hour must be from 1 to 12")
	} else if half != "" {
		hour = hour%12 + 12*strings.Count(half, "p")
	}
	t.hasClock = true
	t.clock = time.Duration(hour*3600+number(m[2])*60+number(m[3]))*time.Second + time.Duration(number((m[4] + "000000000")[:9]))
	if t.clock > 24*time.Hour {
		return errors.New("a day has no such hour")
	}
	return nil
}
