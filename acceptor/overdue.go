package acceptor

import (
	"time"

	"fixvenue/book"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// excuse reports whether the current message has grown too old only while the venue kept it waiting, as behind a long
// resend. If so it dates the digest now, or QuickFIX/Go would blame the member's clock and log it out.
func (t *intake) excuse(digest []byte) bool {
	in := t.current
	now := session.Now()
	if !in.sound() || now-in.caughtUp < book.Time(clockMargin) {
		return false
	}
	sent := in.msg.SendingTime()
	age := func(at book.Time) time.Duration { return time.Unix(0, int64(at)).Sub(sent) }
	if age(now) < maxClockSkew-clockMargin || age(in.caughtUp) >= maxClockSkew {
		return false
	}
	fix.Redate(digest, time.Unix(0, int64(now)))
	return true
}
