package fix

import (
	"strconv"
	"strings"
	"time"

	"fixvenue/spec/decimal"
)

// Encoder writes one session's outbound messages. It is not safe for concurrent use.
type Encoder struct {
	dialect      Dialect
	beginString  string
	compIDs      string // from the delimiter after MsgSeqNum to "52="
	sendingTime  stamper
	transactTime stamper
	expireTime   stamper
}

// NewEncoder makes the encoder for messages from sender, which is the venue, to target.
func NewEncoder(d Dialect, sender, target string, p Precision) *Encoder {
	e := &Encoder{
		dialect:      d,
		beginString:  d.BeginString(),
		compIDs:      "\x0149=" + sender + "\x0156=" + target + "\x0152=",
		sendingTime:  newStamper(p),
		transactTime: newStamper(p),
		expireTime:   newStamper(p),
	}
	e.SetTime(time.Unix(0, 0))
	return e
}

// SetTime sets the SendingTime of the messages that follow.
func (e *Encoder) SetTime(now time.Time) { e.sendingTime.set(now) }

// AppendLogout appends a Logout, with text if there is any.
func (e *Encoder) AppendLogout(dst []byte, seq uint64, text string) []byte {
	dst, at := e.begin(dst, '5', seq)
	return at.finish(appendText(dst, "58=", strings.ReplaceAll(text, "\x01", "|")))
}

// AppendGapFill appends a SequenceReset that stands for the messages from seq up to, but not including, newSeqNo.
func (e *Encoder) AppendGapFill(dst []byte, seq, newSeqNo uint64) []byte {
	dst, at := e.begin(dst, msgSequenceReset, seq)
	dst = appendPossDup(dst, e.sendingTime.bytes())
	return at.finish(appendUint(append(dst, "123=Y\x01"...), "36=", newSeqNo))
}

// AppendResend appends a message that the venue has sent, as a possible duplicate with a new SendingTime. One that was
// itself a resend keeps its OrigSendingTime. Bytes that are not a message are appended as they are.
func (e *Encoder) AppendResend(dst, original []byte) []byte {
	env, _ := readEnvelope(original)
	if !env.wraps(original) {
		return append(dst, original...)
	}
	body := scanner{buf: original[:env.bodyEnd()], limit: env.bodyEnd(), pos: env.body}
	var firstSent []byte
	for s := body; s.next(); {
		if s.tag == tagOrigSendingTime || s.tag == tagSendingTime && firstSent == nil {
			firstSent = s.bytes()
		}
	}
	dst, at := begin(dst, original[2:env.version])
	for s := body; s.next(); {
		switch s.tag {
		case tagPossDupFlag, tagOrigSendingTime:
		case tagSendingTime:
			dst = appendPossDup(appendText(dst, "52=", e.resendingTime(firstSent)), firstSent)
		default:
			dst = append(dst, original[s.start:s.pos]...)
		}
	}
	return at.finish(dst)
}

// resendingTime is never before the first sending, which another gateway with a faster clock may have stamped:
// a member must log out on an OrigSendingTime that is later than SendingTime.
func (e *Encoder) resendingTime(firstSent []byte) []byte {
	if now := e.sendingTime.bytes(); string(now) >= string(firstSent) || !isTimestamp(firstSent) {
		return now
	}
	return firstSent
}

func (e *Encoder) begin(dst []byte, msgType byte, seq uint64) ([]byte, draft) {
	dst, at := begin(dst, e.beginString)
	dst = append(dst, '3', '5', '=', msgType, soh, '3', '4', '=')
	dst = append(strconv.AppendUint(dst, seq, 10), e.compIDs...)
	return append(append(dst, e.sendingTime.bytes()...), soh), at
}

func appendPossDup(dst, origSendingTime []byte) []byte {
	return appendText(append(dst, "43=Y\x01"...), "122=", origSendingTime)
}

// appendText leaves out a field with no value, which FIX forbids.
func appendText[T string | []byte](dst []byte, prefix string, value T) []byte {
	if len(value) == 0 {
		return dst
	}
	return append(append(append(dst, prefix...), value...), soh)
}

func appendChar(dst []byte, prefix string, value byte) []byte {
	return append(append(dst, prefix...), value, soh)
}

func appendUint(dst []byte, prefix string, value uint64) []byte {
	return append(strconv.AppendUint(append(dst, prefix...), value, 10), soh)
}

func appendDecimal(dst []byte, prefix string, value int64) []byte {
	return append(decimal.Append(append(dst, prefix...), value), soh)
}
