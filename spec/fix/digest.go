package fix

import (
	"bytes"
	"time"
)

// digestField is a field that QuickFIX/Go's session code reads.
type digestField struct {
	tag    int
	prefix string
}

var (
	digestHeader = []digestField{
		{tagMsgSeqNum, "34="}, {tagSenderCompID, "49="}, {tagTargetCompID, "56="}, {tagSendingTime, "52="},
		{tagPossDupFlag, "43="}, {tagOrigSendingTime, "122="},
	}
	digestBody = []digestField{
		{tagBeginSeqNo, "7="}, {tagEndSeqNo, "16="}, {tagNewSeqNo, "36="}, {tagGapFillFlag, "123="},
		{tagTestReqID, "112="}, {tagHeartBtInt, "108="}, {tagResetSeqNumFlag, "141="}, {tagDefaultApplVerID, "1137="},
	}
)

// AppendDigest appends a small, well-formed message with only the session-level fields of m, for which Decode must
// have returned nil. Its CheckSum is not computed, because QuickFIX/Go does not verify it.
func (m *Message) AppendDigest(dst []byte) []byte {
	dst, at := begin(dst, m.BeginString)
	dst = appendText(dst, "35=", clip(m.MsgType))
	dst = m.appendDigestFields(dst, digestHeader)
	if m.Admin {
		dst = m.appendDigestFields(dst, digestBody)
	}
	return append(at.setLength(dst), "10=000\x01"...)
}

// SentWith reports whether two requests have the same BeginString and CompIDs, and were sent in the same second.
// A leap second does not count, since QuickFIX/Go rejects each message that has one, and carries on.
func (m *Message) SentWith(other *Message) bool {
	second := m.text(tagSendingTime)[:secondsLength]
	return bytes.HasPrefix(other.text(tagSendingTime), second) && !bytes.HasSuffix(second, []byte("60")) &&
		bytes.Equal(m.BeginString, other.BeginString) &&
		bytes.Equal(m.SenderCompID, other.SenderCompID) && bytes.Equal(m.TargetCompID, other.TargetCompID)
}

// SendingTime is the zero time if the message has no valid one.
func (m *Message) SendingTime() time.Time {
	if !m.valid.has(m.layout.slotOf[tagSendingTime]) {
		return time.Time{}
	}
	return parseTimestamp(m.text(tagSendingTime))
}

// Redate moves a digest's valid SendingTime to another second.
func Redate(digest []byte, to time.Time) {
	copy(Get(digest, tagSendingTime), to.UTC().Format(secondsLayout))
}

func (m *Message) appendDigestFields(dst []byte, fields []digestField) []byte {
	for _, f := range fields {
		switch i := m.layout.slotOf[f.tag]; {
		case m.valid.has(i):
			dst = append(dst, m.Raw[int(m.cells[i].start)-len(f.prefix):m.cells[i].end+1]...)
		case m.seen.has(i) && m.layout.rules[i].format != Int:
			// A bad timestamp or flag goes through, so that QuickFIX/Go does not call it missing. A bad number could
			// overflow there.
			dst = appendText(dst, f.prefix, clip(m.text(f.tag)))
		}
	}
	return dst
}

// clip keeps one byte too many, so that an over-long value cannot become a valid one.
func clip(value []byte) []byte { return value[:min(len(value), maxEchoLength+1)] }
