package sheet

import (
	"time"

	"fixvenue/book"
)

// Clock writes times to the nanosecond. It works out the calendar once for each second.
type Clock struct {
	Zone   *time.Location
	Layout string // as far as the seconds
	Offset bool   // end with Z or the offset from UTC

	second     book.Time
	head, tail []byte
}

// Append appends a time that is after 1970.
func (c *Clock) Append(dst []byte, t book.Time) []byte {
	if second := t / 1e9; second != c.second || c.head == nil {
		at := time.Unix(int64(second), 0).In(c.Zone)
		if c.second, c.head = second, at.AppendFormat(c.head[:0], c.Layout); c.Offset {
			c.tail = at.AppendFormat(c.tail[:0], "Z07:00")
		}
	}
	dst = append(append(dst, c.head...), ".000000000"...)
	for i, nanos := len(dst)-1, uint32(t%1e9); nanos > 0; i, nanos = i-1, nanos/10 {
		dst[i] += byte(nanos % 10)
	}
	return append(dst, c.tail...)
}
