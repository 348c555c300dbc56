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

// daily gathers rows by calendar day, under a pair of names. It keeps a few days open, since records are not quite in
// the order of their times, and a clock can be wrong.
type daily[T any] struct {
	span   when.Span
	write  func(date string, key [2]string, row *T) error
	open   []day[T] // oldest first
	day[T]          // that of the last row
	key    []byte
	err    error
}

type day[T any] struct {
	start, end book.Time
	rows       map[string]*T
}

const openDays = 3

func (d *daily[T]) row(at book.Time, first, second []byte) *T {
	if at < d.start || at >= d.end {
		d.turnTo(at)
	}
	d.key = append(append(append(d.key[:0], first...), 1), second...)
	row := d.rows[string(d.key)]
	if row == nil {
		row = new(T)
		d.rows[string(d.key)] = row
	}
	return row
}

func (d *daily[T]) turnTo(at book.Time) {
	if i := slices.IndexFunc(d.open, func(o day[T]) bool { return o.start <= at && at < o.end }); i >= 0 {
		d.day = d.open[i]
		return
	}
	if len(d.open) == openDays {
		d.closeOldest()
	}
	local := d.span.In(at)
	midnight := func(days int) book.Time {
		return book.Time(time.Date(local.Year(), local.Month(), local.Day()+days, 0, 0, 0, 0, local.Location()).UnixNano())
	}
	d.day = day[T]{midnight(0), midnight(1), map[string]*T{}}
	d.open = append(d.open, d.day)
	slices.SortFunc(d.open, func(a, b day[T]) int { return cmp.Compare(a.start, b.start) })
}

func (d *daily[T]) closeOldest() {
	oldest := d.open[0]
	date := d.span.In(oldest.start + (oldest.end-oldest.start)/2).Format(time.DateOnly) // some zones skip midnight
	for _, key := range slices.Sorted(maps.Keys(oldest.rows)) {
		first, second, _ := strings.Cut(key, "\x01")
		d.err = cmp.Or(d.err, d.write(date, [2]string{first, second}, oldest.rows[key]))
	}
	d.open = d.open[1:]
}

func (d *daily[T]) finish() error {
	for len(d.open) > 0 {
		d.closeOldest()
	}
	return d.err
}
