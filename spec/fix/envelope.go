package fix

import (
	"bytes"
	"encoding/binary"
	"strconv"
)

// envelope is the BeginString and BodyLength that open a message.
type envelope struct {
	version int // BeginString is message[2:version]
	body    int // where the body starts; zero until BodyLength has ended
	length  int // BodyLength, or as much of it as has come
}

const (
	opening        = "8=FIX"
	maxVersionEnd  = len("8=FIX.5.0SP2") + 4
	trailerLength  = len("10=000\x01")
	lengthOverflow = 1 << 27
)

// readEnvelope reads the start of buf, in bounded time. It reports false if no more bytes could make it a message.
func readEnvelope(buf []byte) (e envelope, possible bool) {
	if len(buf) < len(opening) {
		return e, string(buf) == opening[:len(buf)]
	}
	if string(buf[:len(opening)]) != opening {
		return e, false
	}
	i := len(opening)
	for ; i < len(buf) && buf[i] != soh; i++ {
		if i == maxVersionEnd || buf[i] == '=' {
			return e, false
		}
	}
	e.version = i
	if len(buf) < i+3 {
		return e, string(buf[i:]) == "\x019="[:len(buf)-i]
	}
	if buf[i+1] != '9' || buf[i+2] != '=' {
		return e, false
	}
	for n, c := range buf[i+3:] {
		if c == soh && n > 0 {
			e.body = i + 3 + n + 1
			break
		}
		if c-'0' > 9 || n == maxIntDigits {
			return e, false
		}
		e.length = min(e.length*10+int(c-'0'), lengthOverflow)
	}
	return e, true
}

func (e envelope) bodyEnd() int { return e.body + e.length }

func (e envelope) size() int { return e.bodyEnd() + trailerLength }

// wraps reports whether the envelope is that of exactly this message, its checksum aside.
func (e envelope) wraps(message []byte) bool {
	return e.body != 0 && e.size() == len(message) && hasTrailer(message)
}

func hasTrailer(message []byte) bool {
	n := len(message) - trailerLength
	return n > 0 && string(message[n-1:n+3]) == "\x0110=" && message[len(message)-1] == soh
}

// Split takes the first message off trusted, concatenated messages. If there is no whole one, first is all of them.
func Split(messages []byte) (first, rest []byte) {
	e, _ := readEnvelope(messages)
	if e.body == 0 || e.size() > len(messages) {
		return messages, nil
	}
	return messages[:e.size():e.size()], messages[e.size():]
}

// MsgType is the type of a trusted message, or nil if its third field is not MsgType.
func MsgType(message []byte) []byte {
	e, _ := readEnvelope(message)
	return e.msgType(message)
}

func (e envelope) msgType(message []byte) []byte {
	if e.body == 0 || !bytes.HasPrefix(message[e.body:], []byte("35=")) {
		return nil
	}
	end := indexDelimiter(message, e.body+3)
	return message[e.body+3 : end : end]
}

// Build puts BeginString, BodyLength and CheckSum round a body, which runs from "35=" to its last delimiter.
func Build(beginString string, body []byte) []byte {
	dst, at := begin(nil, beginString)
	return at.finish(append(dst, body...))
}

// draft is where a message that is being written, and its body, start in the buffer.
type draft struct{ start, body int }

// lengthRoom is left for BodyLength. Most bodies need just that, and are not moved.
const lengthRoom = "000"

func begin[T string | []byte](dst []byte, beginString T) ([]byte, draft) {
	start := len(dst)
	dst = append(dst, "8="...)
	dst = append(dst, beginString...)
	dst = append(dst, "\x019="+lengthRoom+"\x01"...)
	return dst, draft{start, len(dst)}
}

// finish fills in BodyLength and adds CheckSum.
func (at draft) finish(dst []byte) []byte {
	dst = at.setLength(dst)
	sum := threeDigits(uint(checksum(dst[at.start:])))
	return append(dst, '1', '0', '=', sum[0], sum[1], sum[2], soh)
}

func (at draft) setLength(dst []byte) []byte {
	length, room := len(dst)-at.body, at.body-1-len(lengthRoom)
	if 100 <= length && length <= 999 {
		*(*[3]byte)(dst[room:]) = threeDigits(uint(length))
		return dst
	}
	var scratch [20]byte
	digits := strconv.AppendInt(scratch[:0], int64(length), 10)
	rest := dst[at.body-1:]
	dst = append(dst, digits...)[:room+len(digits)+len(rest)]
	copy(dst[room+len(digits):], rest)
	copy(dst[room:], digits)
	return dst
}

func threeDigits(n uint) [3]byte {
	return [3]byte{byte('0' + n/100), byte('0' + n/10%10), byte('0' + n%10)}
}

// checksum adds bytes modulo 256, eight at a time in 16-bit lanes that are trimmed before they can carry.
func checksum(text []byte) byte {
	const lanes = 0x00ff00ff00ff00ff
	var sums uint64
	for ; len(text) >= 16; text = text[16:] {
		a, b := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:])
		sums = (sums + (a&lanes + a>>8&lanes + b&lanes + b>>8&lanes)) & lanes
	}
	sum := byte(sums + sums>>16 + sums>>32 + sums>>48)
	for _, c := range text {
		sum += c
	}
	return sum
}
