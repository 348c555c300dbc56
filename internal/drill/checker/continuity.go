package checker

import (
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
)

// CheckUnnoticed returns every sign of trouble that the traders had, other than delay.
func CheckUnnoticed(histories []*trader.History) []Breach {
	var f findings
	for _, h := range histories {
		if len(h.Connections) > 1 {
			f.add(Noticed, h.CompID, "its connection ended: %s", h.Connections[0].Reason)
		}
		if h.Resent > 0 {
			f.add(Noticed, h.CompID, "it was asked to send %d requests again", h.Resent)
		}
		unasked := h.Messages
		if len(h.Rereads) > 0 {
			unasked = unasked[:h.Rereads[0].From]
		}
		for i, m := range unasked {
			if m.PossDup || m.MsgSeqNum != uint64(i+1) {
				f.add(Noticed, h.CompID, "%+v came in place of a new message %d", m, i+1)
				break
			}
		}
		for i := range h.Reports {
			if r := &h.Reports[i]; r.TurnedAway() || r.Reason == book.NotProcessed || r.Reason == book.Disconnected {
				f.add(Noticed, h.CompID, "it was sent %+v", *r)
			}
		}
	}
	return f.breaches
}

// CheckMoved holds each trader that was logged on at a gateway when it was lost to a later logon at another. If it
// stopped in good order, it must have said why. Traders never reset their numbers, so Check shows the rest.
func CheckMoved(histories []*trader.History, gateway string, lost time.Time, orderly bool) []Breach {
	var f findings
	served := false
	for _, h := range histories {
		at := lost.Sub(h.Start)
		i := slices.IndexFunc(h.Connections, func(c trader.Connection) bool {
			return c.Gateway == gateway && c.LoggedOn != 0 && c.LoggedOn < at && at < c.Closed
		})
		if i < 0 {
			continue
		}
		served = true
		if c := h.Connections[i]; orderly && (!c.LoggedOut || c.Reason == "") {
			f.add(NotMoved, h.CompID, "it got no Logout with a reason from %s, only: %s", gateway, c.Reason)
		}
		if !slices.ContainsFunc(h.Connections[i:], func(c trader.Connection) bool { return c.LoggedOn != 0 && c.Gateway != gateway }) {
			f.add(NotMoved, h.CompID, "it never logged on anywhere after %s", gateway)
		}
	}
	if !served {
		f.add(NotMoved, gateway, "no trader was logged on there, so its loss shows nothing")
	}
	return f.breaches
}
