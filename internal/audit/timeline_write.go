package audit

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
)

// WriteTimeline writes a scope's incidents, and returns how many there were.
func (r Records) WriteTimeline(ctx context.Context, out io.Writer, format sheet.Format, scope Scope) (rows int, err error) {
	w := sheet.New(out, format, scope.In(0).Location(), "time", "session", "firm", "what", "count", "details")
	err = r.Timeline(ctx, scope, func(incident Incident) error {
		rows++
		w.Time(incident.Time)
		w.String(incident.Session)
		w.String(incident.Firm)
		w.Word(string(incident.Kind))
		w.Count(incident.Count)
		w.String(incident.Details)
		return w.End()
	})
	return rows, cmp.Or(err, w.Flush())
}

var (
	dailyKinds   = []Kind{LoggedOn, Refused, Disconnected, Gap, Resend, Reset, Garbled, Rejected, Throttled, Blocked, Tripped, Gateway, Cutover, Operator}
	dailyColumns = []string{
		"date", "session", "firm", "in", "out", "logons", "refused", "disconnects", "gaps", "resends", "resets", "garbled", "rejects",
		"throttled", "blocked", "trips", "gateways", "cutovers", "operator",
	}
)

// maxDailyRows bounds the names that strangers can add to a day by trying to log on.
const maxDailyRows = 100_000

// WriteDaily writes a row of counts for each day and session, and one for the venue. It returns how many.
func (r Records) WriteDaily(ctx context.Context, out io.Writer, format sheet.Format, scope Scope) (rows int, err error) {
	type counts struct {
		in, out int64
		kinds   map[Kind]int64
		firms   []string // more than one if the session changed firms
	}
	w := sheet.New(out, format, scope.In(0).Location(), dailyColumns...)
	days := daily[counts]{span: scope.Span, write: func(date string, key [2]string, c *counts) error {
		rows++
		w.Word(date)
		w.String(cmp.Or(key[0], "(venue)"))
		w.String(strings.Join(c.firms, ", "))
		w.Count(c.in)
		w.Count(c.out)
		for _, kind := range dailyKinds {
			w.Count(c.kinds[kind])
		}
		return w.End()
	}}
	row := func(at book.Time, session []byte, firm string) *counts {
		c := days.row(at, session, nil)
		if firm != "" && !slices.Contains(c.firms, firm) {
			c.firms = append(c.firms, firm)
		}
		return c
	}
	err = r.timeline(ctx, scope, func(incident Incident) error {
		if !slices.Contains(dailyKinds, incident.Kind) {
			return nil
		}
		if incident.Firm == "" && incident.Kind == Refused && len(days.rows) >= maxDailyRows {
			incident.Session = "(others)"
		}
		c := row(incident.Time, []byte(incident.Session), incident.Firm)
		if c.kinds == nil {
			c.kinds = map[Kind]int64{}
		}
		c.kinds[incident.Kind] += incident.Count
		return days.err
	}, func(m *message.Message) error {
		if c := row(m.Time, m.Session, m.Firm); m.Direction == message.In {
			c.in++
		} else {
			c.out++
		}
		return days.err
	})
	if err == nil {
		err = days.finish()
	}
	return rows, cmp.Or(err, w.Flush())
}
