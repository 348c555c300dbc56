package when

import (
	"strings"
	"testing"
	"time"

	"fixvenue/internal/must"
)

var layouts = []string{
	"2006-01-02 15:04:05", "20060102-15:04:05", "2006/1/2 3:04:05pm", "Monday, January 2, 2006 at 3:04:05 PM", "15:04:05 on 2 Jan 2006",
	"Mon 02-Jan-2006 15:04:05", time.RFC3339, time.RFC1123Z,
}

// Whatever is typed means what the answer says that it does, and what the time package writes is read as it was meant.
func FuzzMoment(f *testing.F) {
	var places []*time.Location
	for _, name := range []string{"UTC", newYork, "Europe/London", "Asia/Kolkata", "Australia/Lord_Howe", "America/Sao_Paulo"} {
		places = append(places, must.Get(time.LoadLocation(name)))
	}
	for i, text := range []string{
		"Monday, January 4th, 2027 at 2:00 p.m. ET", "20270104-19:00:00.000", "2027-01-04T14:00:00,5-05:00", "13/07/2026 24:00 new york time",
		"yesterday 9am (CET)", "450 minutes ago", "now", "04-Jan-2027 14:00 UTC+5:30",
	} {
		f.Add(text, uint32(time.Date(2026, 11, 1, 5, 30, 0, 0, time.UTC).Unix()), uint8(i), uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, second uint32, layout, place uint8) {
		readable := func(at time.Time) bool { return at.Year() >= 2000 && at.Year() <= 2261 }
		if span, err := Moment(text, "", now); err == nil && readable(span.In(span.From)) {
			shown := span.Format(span.From)
			if again, err := Moment(shown, "", now); err != nil || again.From != span.From {
				t.Errorf("%q is shown as %s, which is read as %s, %v", text, shown, again.Format(again.From), err)
			}
		}
		at := time.Unix(int64(second), 0).In(places[int(place)%len(places)])
		written := at.Format(layouts[int(layout)%len(layouts)])
		span, err := Moment(written, at.Location().String(), now)
		if repeated := err != nil && strings.Contains(err.Error(), "twice"); readable(at) && !repeated && (err != nil || !span.In(span.From).Equal(at)) {
			t.Errorf("%q in %s is read as %s, %v", written, at.Location(), span.Format(span.From), err)
		}
	})
}
