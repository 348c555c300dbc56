package when

import (
	"strings"
	"testing"
	"time"
)

var now = time.Date(2027, 1, 5, 2, 30, 0, 0, time.UTC) // still the 4th in New York

func TestWaysOfTypingOneMoment(t *testing.T) {
	want := time.Date(2027, 1, 4, 19, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-01-04 19:00", "2027-01-04T19:00:00Z", "20270104-19:00:00.000", "2027/1/4 7pm", "2027-01-04T14:00:00-05:00",
		"2027-01-04 14:00 -0500", "2027-01-04 14:00 UTC-5", "2027-01-04 14:00 America/New_York", "2027-01-04 14:00 america/new_york",
		"4 Jan 2027 2pm New York", "Monday, January 4th, 2027 at 2:00 p.m. ET", "04-Jan-2027 14:00 EST", "14:00 new york time",
		"2:00 PM (Eastern) on Jan 4, 2027", "today 14:00 NY", "yesterday 19:00", "450 minutes ago", "2027-01-05 00:30 +05:30",
		"2027-01-05 03:00 Hong Kong", " 2027-01-04\u00a020:00  CET ", "14:00 4 January 2027 ET", "Mon 20270104-19:00", "Monaco 2027-01-04 20:00",
		"2027-01-04 14:00-05:00", "2027-01-04T09:00-10:00", "2027-01-04 09:00:00-10:00", "2027-01-04 09:00 -10:00", "today 14:00 UTC-05:00",
	} {
		if span, err := Moment(text, "", now); err != nil || !span.In(span.From).Equal(want) {
			t.Errorf("%q is %s, %v", text, span.Format(span.From), err)
		}
	}
}

func TestSpans(t *testing.T) {
	for words, want := range map[Words]string{
		{}: "at any time",
		{From: "2027-01-02 14:00", To: "14:05", Zone: "New York"}: "from 2027-01-02 14:00:00 -05:00 until 2027-01-02 14:05:00 -05:00",
		{From: "14:00", To: "14:05 ET", Date: "13/07/2026"}:       "from 2026-07-13 14:00:00 -04:00 until 2026-07-13 14:05:00 -04:00",
		{Date: "2026-11-01", Zone: "ET"}:                          "from 2026-11-01 00:00:00 -04:00 until 2026-11-02 00:00:00 -05:00",
		{From: "2026-11-01 01:30 EDT", To: "01:30 EST"}:           "from 2026-11-01 01:30:00 -04:00 until 2026-11-01 01:30:00 -05:00",
		{To: "12/31/2026"}:                         "before 2027-01-01 00:00:00 UTC",
		{From: "12:00:01,5 am"}:                    "from 2027-01-05 00:00:01.5 UTC on",
		{From: "2027-01-04 19:00Z", Zone: "Tokyo"}: "from 2027-01-05 04:00:00 +09:00 on",
	} {
		if span, err := words.Span(now); err != nil || span.String() != want {
			t.Errorf("%+v is %s, %v; want %s", words, span, err, want)
		}
	}
}

func TestWhatIsUnclearIsRefused(t *testing.T) {
	for words, want := range map[Words]string{
		{From: "01/02/2027"}:              "2 January or 1 February; write 2027-01-02 or 2027-02-01",
		{From: "2026-11-01 01:30 ET"}:     `"2026-11-01 01:30:00 -04:00" for the first or "2026-11-01 01:30:00 -05:00"`,
		{From: "2027-03-14 02:30 ET"}:     "skipped",
		{From: "2026-07-01 14:00 EST"}:    "was on EDT and not EST",
		{From: "14:00 CST"}:               "Chicago or Shanghai",
		{From: "14:00", Zone: "Gotham"}:   `"Gotham" is not a known time zone`,
		{From: "2027-02-30"}:              "no such date",
		{From: "25:00"}:                   "no such hour",
		{From: "14:00 pm"}:                "from 1 to 12",
		{From: "14:61"}:                   "write a time such as",
		{From: "1/2/27 14:00"}:            "write a time such as",
		{From: "Jan 4 14:00"}:             "write a time such as",
		{From: "14:00-14:05"}:             "two times",
		{From: "09:00 - 10:00"}:           "two times",
		{From: "2027-01-04 14:00 -14:05"}: "a second time",
		{From: "2027-01-04 09:30-10:00"}:  "two times",
		{From: "yesterday 9:30am-10:00"}:  "two times",
		{From: "Friday 14:00"}:            "which week",
		{From: "Tue 4 Jan 2027"}:          "2027-01-04 is a Monday",
		{From: "9999-01-01"}:              "the year",
		{From: "23:00", To: "01:00"}:      "not after the start",
		{Date: "2027-01-04 14:00"}:        "more than a date",
		{From: "14:00:00.1234567891 UTC"}: "write a time such as",
	} {
		if span, err := words.Span(now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v is %s, %v; want an error with %q", words, span, err, want)
		}
	}
}
