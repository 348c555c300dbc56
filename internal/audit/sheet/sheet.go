// Package sheet writes rows as a table, CSV or JSON lines, in constant memory. Whatever bytes a cell holds, it stays
// text: no terminal obeys it, no spreadsheet runs it, and the JSON is valid.
package sheet

import (
	"io"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// Format is a way of writing rows.
type Format string

// The formats.
const (
	Table Format = "table"
	CSV   Format = "csv"
	JSONL Format = "jsonl"
)

// Writer takes a row a cell at a time, in the order of its columns. JSON leaves out empty cells.
type Writer struct {
	out     io.Writer
	format  Format
	keys    []string // of each column, as JSON has it
	clock   Clock
	buf     []byte
	scratch []byte
	column  int
	table   table
	err     error
}

const flushAt = 128 << 10

// New returns a writer whose columns are named in snake_case. A table with no rows has no heading either.
func New(out io.Writer, format Format, zone *time.Location, columns ...string) *Writer {
	w := &Writer{out: out, format: format, clock: Clock{Zone: zone, Layout: "2006-01-02T15:04:05", Offset: true}}
	switch format {
	case Table:
		w.clock = Clock{Zone: zone, Layout: time.DateTime, Offset: zone != time.UTC}
		w.table.head(columns, zone)
	case CSV:
		for _, name := range columns {
			w.String(name)
		}
		_ = w.End() // it is kept for Flush
	case JSONL:
		for _, name := range columns {
			w.keys = append(w.keys, strconv.Quote(name)+":")
		}
	}
	return w
}

// Text adds a cell of any bytes.
func (w *Writer) Text(text []byte) {
	switch {
	case len(text) == 0:
		w.Skip(1)
	case w.format == Table:
		w.table.add(text)
	case w.format == CSV:
		w.buf = append(appendCSV(w.buf, text), ',')
	default:
		w.key()
		w.buf = append(AppendJSON(w.buf, text), ',')
	}
}

// String is Text for a string.
func (w *Writer) String(text string) {
	w.scratch = append(w.scratch[:0], text...)
	w.Text(w.scratch)
}

// Word is String for a name of the venue's own, which no format need escape.
func (w *Writer) Word(name string) { w.own(name != "", append(w.scratch[:0], name...)) }

// Skip leaves cells empty.
func (w *Writer) Skip(cells int) {
	for range cells {
		switch w.format {
		case Table:
			w.table.add(nil)
		case CSV:
			w.buf = append(w.buf, ',')
		default:
			w.column++
		}
	}
}

// Verbatim adds a cell that the caller has made safe for the format.
func (w *Writer) Verbatim(cell []byte) {
	if w.format == Table {
		w.table.addSafe(cell)
		return
	}
	if w.format == JSONL {
		w.key()
	}
	w.buf = append(append(w.buf, cell...), ',')
}

// Count adds a number.
func (w *Writer) Count(n int64) {
	w.scratch = strconv.AppendInt(w.scratch[:0], n, 10)
	w.Verbatim(w.scratch)
}

// ID adds an identifier, unless it is zero. In JSON it is a string, since it may not fit a float.
func (w *Writer) ID(id uint64) { w.own(id != 0, strconv.AppendUint(w.scratch[:0], id, 10)) }

// Decimal adds a price or a quantity. In JSON it is a string, so that no reader rounds it.
func (w *Writer) Decimal(value int64) { w.own(true, decimal.Append(w.scratch[:0], value)) }

// Amount is Decimal for a value whose zero means that there is none.
func (w *Writer) Amount(value int64) { w.own(value != 0, decimal.Append(w.scratch[:0], value)) }

// Time adds a time to the nanosecond, unless it is zero.
func (w *Writer) Time(t book.Time) {
	if t == 0 {
		w.Skip(1)
		return
	}
	w.own(true, w.clock.Append(w.scratch[:0], t))
}

// own adds text that needs no escaping.
func (w *Writer) own(present bool, text []byte) {
	switch w.scratch = text; {
	case !present:
		w.Skip(1)
	case w.format == JSONL:
		w.key()
		w.buf = append(append(append(w.buf, '"'), text...), '"', ',')
	default:
		w.Verbatim(text)
	}
}

func (w *Writer) key() {
	if n := len(w.buf); n == 0 || w.buf[n-1] == '\n' {
		w.buf = append(w.buf, '{')
	}
	w.buf = append(w.buf, w.keys[w.column]...)
	w.column++
}

// End ends a row, which must have a cell that is not empty. It reports any failure to write so far.
func (w *Writer) End() error {
	switch w.column = 0; w.format {
	case Table:
		w.buf = w.table.end(w.buf)
	case CSV:
		w.buf[len(w.buf)-1] = '\n'
	default:
		w.buf = append(w.buf[:len(w.buf)-1], '}', '\n')
	}
	if len(w.buf) >= flushAt {
		return w.Flush()
	}
	return w.err
}

// Flush writes the rows that have ended.
func (w *Writer) Flush() error {
	if w.format == Table {
		w.buf = w.table.flush(w.buf)
	}
	if w.err == nil && len(w.buf) > 0 {
		_, w.err = w.out.Write(w.buf)
	}
	w.buf = w.buf[:0]
	return w.err
}
