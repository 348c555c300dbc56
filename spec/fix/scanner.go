package fix

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// soh ends every field.
const soh = 1

// scanner walks the fields of any bytes. It reads a data field by its length, so that the value may hold delimiters.
type scanner struct {
	buf   []byte
	limit int // a data field and its delimiter end by here

	// The current field is buf[start:pos], and its value buf[value:end].
	start, value, end, pos int
	tag                    int // zero if the field does not begin with a tag number and "="
	form                   form

	// The last length field, until its data field comes.
	lengthTag, dataTag, dataLength int
}

// form says how the end of a value was found.
type form uint8

const (
	delimited form = iota
	counted
	miscounted // a data field whose length is wrong, read as far as the first delimiter
)

// dataTagOf gives the data field that each standard length field counts.
var dataTagOf = [tagLimit]uint16{
	90: 91, 93: 89, 95: 96, 212: 213, 348: 349, 350: 351, 352: 353, 354: 355, 356: 357, 358: 359, 360: 361, 362: 363,
	364: 365, 445: 446, 618: 619, 621: 622, 1184: 1185, 1277: 1278, 1280: 1281, 1282: 1283, 1359: 1360, 1397: 1398,
	1401: 1402, 1403: 1404, 1468: 1469, 1618: 1619, 1620: 1621,
}

// maxTagDigits keeps a tag within 32 bits.
const maxTagDigits = 9

// Fields yields each field's tag and value. What has no valid tag is yielded whole, with tag zero.
func Fields(message []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		s := scanner{buf: message, limit: len(message)}
		if hasTrailer(message) {
			s.limit -= trailerLength
		}
		for s.next() {
			if !yield(s.tag, s.bytes()) {
				return
			}
		}
	}
}

func (s *scanner) bytes() []byte { return s.buf[s.value:s.end:s.end] }

// faulty reports whether the field leaves it in doubt where values begin and end.
func (s *scanner) faulty() bool { return s.tag == 0 || s.form == miscounted }

// next moves to the next field. The last one may lack its delimiter, and then end is len(buf).
func (s *scanner) next() bool {
	if s.pos >= len(s.buf) {
		return false
	}
	s.start, s.form = s.pos, delimited
	s.tag, s.value, s.end = splitField(s.buf, s.pos)
	s.pos = s.end + 1
	if s.dataTag != 0 || isLengthTag(s.tag) {
		s.count()
	}
	return true
}

// splitField reads the field at start as far as its first delimiter.
func splitField(buf []byte, start int) (tag, value, end int) {
	end = indexDelimiter(buf, start)
	for i, c := range buf[start:end] {
		if c-'0' <= 9 {
			tag = tag*10 + int(c-'0')
			continue
		}
		if c == '=' && buf[start] != '0' && uint(i-1) < maxTagDigits {
			return tag, start + i + 1, end
		}
		break
	}
	return 0, start, end
}

func isLengthTag(tag int) bool { return uint(tag) < tagLimit && dataTagOf[tag] != 0 }

// count notes a length field, or applies it to its data field.
func (s *scanner) count() {
	if isLengthTag(s.tag) {
		s.lengthTag, s.dataTag, s.dataLength = s.tag, int(dataTagOf[s.tag]), -1
		if n, ok := parseInt(s.bytes()); ok && n < int64(s.limit) {
			s.dataLength = int(n)
		}
		return
	}
	if s.tag != s.dataTag {
		return
	}
	s.dataTag = 0
	end := s.value + s.dataLength
	if s.dataLength < 0 || end >= s.limit || end < len(s.buf) && s.buf[end] != soh {
		s.form = miscounted
		return
	}
	s.form, s.end, s.pos = counted, min(end, len(s.buf)), end+1
}

// indexDelimiter finds the first delimiter from i on, or len(buf). Values are too short to repay a call to
// bytes.IndexByte, so it tests eight bytes at a time in place.
func indexDelimiter(buf []byte, i int) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(buf); i += 8 {
		word := binary.LittleEndian.Uint64(buf[i:]) ^ ones*soh
		if zeros := (word - ones) &^ word & (ones << 7); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)>>3
		}
	}
	for i < len(buf) && buf[i] != soh {
		i++
	}
	return i
}

// maxIntDigits keeps every integer within 63 bits, here and in QuickFIX/Go, which does not check for overflow.
const maxIntDigits = 18

func parseInt(text []byte) (n int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	if len(text) == 0 || len(text) > maxIntDigits {
		return 0, false
	}
	return n, true
}
