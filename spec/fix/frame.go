package fix

import "errors"

// MaxMessage is the size of the largest message taken, from "8=" to the last delimiter.
const MaxMessage = 64 << 10

// The ways in which bytes fail to be a message.
var (
	ErrTooLarge   = errors.New("the message is larger than 64 KiB")
	ErrEnvelope   = errors.New("the bytes do not begin with BeginString (8) and BodyLength (9)")
	ErrBodyLength = errors.New("the message does not end where BodyLength (9) says")
	ErrCheckSum   = errors.New("the message does not add up to its CheckSum (10)")
	ErrNoMsgType  = errors.New("the third field is not a MsgType (35)")
	ErrNoSeqNum   = errors.New("the message has no usable MsgSeqNum (34)")
)

// Frame finds the first message in buf.
//
//   - n == 0: more bytes are needed. This never happens once buf holds MaxMessage bytes.
//   - err == nil: buf[:n] is a message with the right BodyLength and CheckSum.
//   - err == ErrTooLarge: the stream cannot go on; buf[:n] is as much of the message as there is, up to MaxMessage.
//   - any other error: buf[:n] is garbled, and the next message may begin at n.
func Frame(buf []byte) (n int, err error) { return frame(buf, true) }

// frame gives up bytes that have no envelope at once if eager, and otherwise when their end has come.
func frame(buf []byte, eager bool) (n int, err error) {
	buf = buf[:min(len(buf), MaxMessage)]
	e, possible := readEnvelope(buf)
	switch {
	case e.size() > MaxMessage:
		return len(buf), ErrTooLarge
	case !possible:
		if n = garbledEnd(buf, len(buf), eager); n > 0 {
			return n, ErrEnvelope
		}
		if eager || len(buf) == MaxMessage {
			return len(buf), ErrEnvelope
		}
	case e.body == 0:
		return 0, nil
	case e.size() > len(buf):
		n = garbledEnd(buf, e.bodyEnd(), false)
	case !e.wraps(buf[:e.size()]):
		n = garbledEnd(buf, len(buf), false)
	case [3]byte(buf[e.bodyEnd()+3:]) == threeDigits(uint(checksum(buf[:e.bodyEnd()]))):
		return e.size(), nil
	default:
		// A BodyLength that is too long may happen to reach the trailer of a later message.
		if n = garbledEnd(buf[:e.size()], e.bodyEnd(), false); n == e.size() {
			return n, ErrCheckSum
		}
	}
	switch {
	case n > 0:
		return n, ErrBodyLength
	case len(buf) == MaxMessage:
		return len(buf), ErrTooLarge
	}
	// The rest of a garbled message is waited for, because Mask could not know half of a password.
	return 0, nil
}

// garbledEnd finds where the bytes at the start of buf must end, whatever their BodyLength says: after a CheckSum or
// before another envelope (or, if eager, before what may yet become one). It is zero if neither has come. A data
// field that ends by limit may hold a whole message, and is stepped over.
func garbledEnd(buf []byte, limit int, eager bool) int {
	s := scanner{buf: buf, limit: limit}
	for s.next() {
		if s.form == counted {
			continue
		}
		last := s.tag == tagCheckSum && s.end < len(buf)
		for i := max(s.start, 1); i < s.end; i++ {
			if buf[i] != opening[0] {
				continue
			}
			if e, possible := readEnvelope(buf[i:]); possible && (e.body != 0 || eager || last) {
				return i
			}
		}
		if last {
			return s.pos
		}
	}
	return 0
}
