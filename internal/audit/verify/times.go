package verify

import (
	"bytes"
	"time"

	"fixvenue/book"
)

// toldTime is a report's TransactTime: its event's time, cut to the session's precision. It is what ties the times of
// commands and events to the chain.
type toldTime struct {
	at        book.Time
	precision int // in units
}

var units = [...]book.Time{1, 1e3, 1e6, 1e9}

func (t toldTime) is(exact book.Time) bool { return exact-exact%units[t.precision] == t.at }

// timeTally stands for the times of any number of reports. It has a sum for each precision, since the events do not
// know their session's.
type timeTally struct {
	sums     [len(units)]uint64
	coarsest int
}

func hashTimes(report uint64, t book.Time) [len(units)]uint64 {
	return [...]uint64{combine(report + uint64(t)), combine(report + uint64(t/1e3)), combine(report + uint64(t/1e6)), combine(report + uint64(t/1e9))}
}

func (t *timeTally) add(report uint64, told toldTime) {
	t.coarsest = max(t.coarsest, told.precision)
	for i, hash := range hashTimes(report, told.at) {
		t.sums[i] += hash
	}
}

func (t *timeTally) remove(report uint64, at book.Time) {
	for i, hash := range hashTimes(report, at) {
		t.sums[i] -= hash
	}
}

func (t *timeTally) agrees(exact *timeTally) bool {
	return t.sums[t.coarsest] == exact.sums[t.coarsest]
}

// timeReader works out the calendar once for each second.
type timeReader struct {
	text   [len(secondsLayout)]byte
	second book.Time
}

const secondsLayout = "20060102-15:04:05"

var transactTime = []byte("\x0160=")

// read gives a time that no event has, if the report has none that can be read.
func (r *timeReader) read(report []byte) toldTime {
	at := bytes.LastIndex(report, transactTime)
	text, _, _ := bytes.Cut(report[at+1:], []byte{1})
	if at < 0 || len(text) < len("60=")+len(r.text) {
		return toldTime{at: -1}
	}
	seconds, fraction := text[len("60="):][:len(r.text)], text[len("60=")+len(r.text):]
	if !bytes.Equal(seconds, r.text[:]) {
		parsed, _ := time.Parse(secondsLayout, string(seconds))
		r.second = book.Time(parsed.UnixNano())
		copy(r.text[:], seconds)
	}
	told := toldTime{precision: max(len(units)-1-len(fraction)/3, 0)}
	for _, digit := range fraction[min(len(fraction), 1):] {
		told.at = 10*told.at + book.Time(digit-'0')
	}
	told.at = r.second + told.at*units[told.precision]
	return told
}
