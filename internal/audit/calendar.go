package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/when"
)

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
