package fix

import (
	"encoding/binary"
	"math"
	"time"
)

const (
	dateLayout    = "20060102"
	secondsLayout = dateLayout + "-15:04:05"
	secondsLength = len(secondsLayout)
)

// stamper writes timestamps, and works out the date and the time of day only when the second changes.
type stamper struct {
	length int
	second int64
	text   [secondsLength + 1 + int(Nanos)]byte
}

func newStamper(p Precision) stamper {
	s := stamper{length: secondsLength, second: math.MinInt64}
	if p >= Millis {
		s.length += 1 + int(min(p, Nanos)/3*3)
	}
	s.text[secondsLength] = '.'
	return s
}

func (s *stamper) set(t time.Time) {
	if t.Unix() != s.second {
		s.second = t.Unix()
		var scratch [2 * secondsLength]byte
		copy(s.text[:secondsLength], t.UTC().AppendFormat(scratch[:0], secondsLayout))
	}
	fraction := uint(t.Nanosecond())
	for i := secondsLength + 1; i < s.length; i += 3 {
		*(*[3]byte)(s.text[i:]) = threeDigits(fraction / 1e6)
		fraction = fraction % 1e6 * 1e3
	}
}

func (s *stamper) bytes() []byte { return s.text[:s.length] }

// isTimestamp reports whether text is a UTCTimestamp. FIX allows second 60, for a leap second.
func isTimestamp(text []byte) bool {
	switch len(text) - secondsLength {
	case 0:
	case 1 + int(Millis), 1 + int(Micros), 1 + int(Nanos):
		if text[secondsLength] != '.' || digitsEnd(text, secondsLength+1) != len(text) {
			return false
		}
	default:
		return false
	}
	t := (*[secondsLength]byte)(text)
	// XOR turns each digit into its value, and each colon that is in its place into zero.
	date := binary.BigEndian.Uint64(t[:8]) ^ 0x30303030_3030_3030
	clock := binary.BigEndian.Uint64(t[9:]) ^ 0x3030_3a_3030_3a_3030
	const carry, high, colons = 0x0606060606060606, 0xf0f0f0f0f0f0f0f0, 0x0000_ff_0000_ff_0000
	if t[8] != '-' || (date|clock|(date+carry)|(clock+carry))&high != 0 || clock&colons != 0 {
		return false
	}
	// A pair of digits read as 16 bits keeps its order: 23 is 0x0203.
	month, day := uint16(date>>16), uint16(date)
	if month == 0 || month > 0x0102 || day == 0 ||
		uint16(clock>>48) > 0x0203 || uint16(clock>>24) > 0x0509 || uint16(clock) > 0x0600 {
		return false
	}
	return day <= 0x0208 || isDate(t[:8])
}

// isDate reports whether text is a LocalMktDate. A day that does not exist parses as some other.
func isDate(text []byte) bool {
	n, _ := parseInt(text)
	year, month, day := parseDate(text).Date()
	return len(text) == len(dateLayout) && n > 0 && int64(year*10000+int(month)*100+day) == n
}

func parseDate(digits []byte) time.Time {
	n, _ := parseInt(digits)
	return time.Date(int(n/10000), time.Month(n/100%100), int(n%100), 0, 0, 0, 0, time.UTC)
}

// parseTimestamp reads a valid UTCTimestamp. Package time would refuse a leap second.
func parseTimestamp(text []byte) time.Time {
	part := func(digits []byte) int64 {
		n, _ := parseInt(digits)
		return n
	}
	nanos := []byte("000000000")
	copy(nanos, text[min(len(text), secondsLength+1):])
	seconds := part(text[9:11])*3600 + part(text[12:14])*60 + part(text[15:17])
	return time.Unix(parseDate(text[:len(dateLayout)]).Unix()+seconds, part(nanos))
}

// isLater compares valid timestamps at the coarser of their precisions.
func isLater(a, b []byte) bool {
	n := min(len(a), len(b))
	return string(a[:n]) > string(b[:n])
}
