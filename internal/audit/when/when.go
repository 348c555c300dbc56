// Package when reads times as people type them. What could mean two moments is refused, with both named.
package when

import (
	"cmp"
	"fmt"
	"time"

	"fixvenue/book"
)

// Span is a stretch of time, and the zone in which to show times. From is in it, and To is not.
type Span struct {
	From, To book.Time // zero for no bound
	Zone     *time.Location
}

// Words is a span as it was typed. Any part may be empty.
type Words struct {
	From, To string
	Date     string // the whole of a day, or the day of a From and a To that name none
	Zone     string // of times that name none; UTC if there is none anywhere
}

// Span resolves the words. An end with no date or no zone takes the other's, and a To with no time of day takes in
// the whole of its day.
func (w Words) Span(now time.Time) (Span, error) {
	var from, to, date typed
	for _, part := range []struct {
		into *typed
		text string
	}{{&from, w.From}, {&to, w.To}, {&date, w.Date}} {
		var err error
		if part.text == "" {
			continue
		} else if *part.into, err = parse(part.text); err != nil {
			return Span{}, fmt.Errorf("cannot read %q: %w", part.text, err)
		}
	}
	if date.hasClock || date.relative {
		return Span{}, fmt.Errorf("%q is more than a date; give times of day as the start and the end", w.Date)
	}
	var named zone
	if w.Zone != "" {
		var err error
		if named, err = parseZone(w.Zone); err != nil {
			return Span{}, err
		}
	}
	usual := cmp.Or(named, date.zone, from.zone, to.zone, zone{Location: time.UTC})
	span := Span{Zone: usual.Location}
	if w.From == "" {
		from = date
	}
	if w.To == "" {
		to = date
	}
	var err error
	if span.From, err = from.resolve(usual, now, false, date, to); err != nil {
		return span, err
	}
	if span.To, err = to.resolve(usual, now, true, date, from); err != nil {
		return span, err
	}
	if span.To != 0 && span.To <= span.From {
		return span, fmt.Errorf("the end, %s, is not after the start, %s; if it is on the next day, give its date", span.Format(span.To), span.Format(span.From))
	}
	return span, nil
}

// Moment reads one time, which must have a time of day. It is the From of the result.
func Moment(text, zone string, now time.Time) (Span, error) {
	if t, err := parse(text); err == nil && !t.hasClock && !t.relative {
		return Span{}, fmt.Errorf("%q is a whole day; add a time of day, such as 16:00", text)
	}
	return Words{From: text, Zone: zone}.Span(now)
}

func (t typed) resolve(usual zone, now time.Time, end bool, others ...typed) (book.Time, error) {
	switch {
	case t.relative:
		return book.Time(now.Add(-t.ago).UnixNano()), nil
	case !t.hasDate && !t.hasClock:
		return 0, nil
	case end && !t.hasClock:
		t.clock = 24 * time.Hour
	}
	z := cmp.Or(t.zone, usual)
	for _, other := range others {
		if !t.hasDate {
			t.date, t.daysAgo, t.hasDate = other.date, other.daysAgo, other.hasDate
		}
	}
	if t.date.IsZero() {
		year, month, day := now.In(z.Location).Date()
		t.date = time.Date(year, month, day-t.daysAgo, 0, 0, 0, 0, time.UTC)
	}
	at, err := z.instant(t.date.Add(t.clock))
	return book.Time(at.UnixNano()), err
}

// Has reports whether a time is in the span.
func (s Span) Has(t book.Time) bool { return t >= s.From && (s.To == 0 || t < s.To) }

// In returns a time on the span's clock.
func (s Span) In(t book.Time) time.Time { return time.Unix(0, int64(t)).In(cmp.Or(s.Zone, time.UTC)) }

// Format writes a time for a sentence, in a form that can be typed again.
func (s Span) Format(t book.Time) string {
	at := s.In(t)
	if at.Location() == time.UTC {
		return at.Format("2006-01-02 15:04:05.999999999 UTC")
	}
	return at.Format("2006-01-02 15:04:05.999999999 -07:00")
}

func (s Span) String() string {
	switch {
	case s.From == 0 && s.To == 0:
		return "at any time"
	case s.To == 0:
		return "from " + s.Format(s.From) + " on"
	case s.From == 0:
		return "before " + s.Format(s.To)
	}
	return "from " + s.Format(s.From) + " until " + s.Format(s.To)
}
