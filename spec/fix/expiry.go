package fix

import (
	"time"

	"fixvenue/book"
)

// endOfTime is the start of the year in which a book.Time overflows.
var endOfTime = time.Date(2262, 1, 1, 0, 0, 0, 0, time.UTC)

// readExpiry prefers ExpireTime, which is the more exact. An order lasts through its ExpireDate, in UTC.
func (m *Message) readExpiry() {
	var at time.Time
	switch {
	case expiryIsMoot(m, tagExpireTime):
		return
	case m.has(tagExpireTime):
		at = parseTimestamp(m.text(tagExpireTime))
	case m.has(tagExpireDate):
		at = parseDate(m.text(tagExpireDate)).AddDate(0, 0, 1)
	default:
		return
	}
	if at.Unix() <= 0 || at.After(endOfTime) {
		m.refuse(book.BadExpiry)
		return
	}
	m.Command.ExpireTime, m.Command.ExpireByDate = book.Time(at.UnixNano()), !m.has(tagExpireTime)
}

// expiryIsMoot holds for an order that is over as soon as it arrives.
func expiryIsMoot(m *Message, _ int) bool {
	c := &m.Command
	waits := c.OrdType == book.StopOrder || c.OrdType == book.StopLimitOrder
	return !waits && (c.TimeInForce == book.IOC || c.TimeInForce == book.FOK)
}

func (e *Encoder) appendExpiry(dst []byte, h *book.Handling) []byte {
	at := time.Unix(0, int64(h.ExpireTime)).UTC()
	if h.ExpireByDate {
		return append(at.AddDate(0, 0, -1).AppendFormat(append(dst, "432="...), dateLayout), soh)
	}
	e.expireTime.set(at)
	return appendText(dst, "126=", e.expireTime.bytes())
}
