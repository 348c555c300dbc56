package audit

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/when"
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
	}
	w := sheet.New(out, format, scope.In(0).Location(), dailyColumns...)
	days := daily[counts]{span: scope.Span, write: func(date string, key [2]string, c *counts) error {
		rows++
		w.Word(date)
		w.String(cmp.Or(key[0], "(venue)"))
		w.String(key[1])
		w.Count(c.in)
		w.Count(c.out)
		for _, kind := range dailyKinds {
			w.Count(c.kinds[kind])
		}
		return w.End()
	}}
	err = r.timeline(ctx, scope, func(incident Incident) error {
		if !slices.Contains(dailyKinds, incident.Kind) {
			return nil
		}
		if incident.Firm == "" && incident.Kind == Refused && len(days.today) >= maxDailyRows {
			incident.Session = "(others)"
		}
		c := days.row(incident.Time, []byte(incident.Session), []byte(incident.Firm))
		if c.kinds == nil {
			c.kinds = map[Kind]int64{}
		}
		c.kinds[incident.Kind] += incident.Count
		return days.err
	}, func(m *message.Message) error {
		if c := days.row(m.Time, m.Session, []byte(m.Firm)); m.Direction == message.In {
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

// daily gathers rows under a pair of names, a calendar day at a time. It keeps the day before open too, since
// records are not quite in the order of their times.
type daily[T any] struct {
	span             when.Span
	write            func(date string, key [2]string, row *T) error
	today, yesterday map[string]*T
	dates            [2]string // of those
	start, end       book.Time // of today
	key              []byte
	err              error
}

func (d *daily[T]) row(at book.Time, first, second []byte) *T {
	if at >= d.end {
		d.turn()
		year, month, day := d.span.In(at).Date()
		start := time.Date(year, month, day, 0, 0, 0, 0, d.span.In(at).Location())
		d.dates[0], d.start, d.end = d.span.In(at).Format(time.DateOnly), book.Time(start.UnixNano()), book.Time(start.AddDate(0, 0, 1).UnixNano())
	}
	rows := d.today
	if at < d.start {
		if rows = d.yesterday; len(rows) == 0 {
			d.dates[1] = d.span.In(at).Format(time.DateOnly)
		}
	}
	d.key = append(append(append(d.key[:0], first...), 1), second...)
	row := rows[string(d.key)]
	if row == nil {
		row = new(T)
		rows[string(d.key)] = row
	}
	return row
}

func (d *daily[T]) turn() {
	for _, key := range slices.Sorted(maps.Keys(d.yesterday)) {
		first, second, _ := strings.Cut(key, "\x01")
		d.err = cmp.Or(d.err, d.write(d.dates[1], [2]string{first, second}, d.yesterday[key]))
	}
	d.yesterday, d.today, d.dates[1] = d.today, map[string]*T{}, d.dates[0]
	if d.yesterday == nil {
		d.yesterday = map[string]*T{}
	}
}

func (d *daily[T]) finish() error {
	d.turn()
	d.turn()
	return d.err
}
