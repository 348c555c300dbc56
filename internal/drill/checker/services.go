package checker

import (
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
)

// checkMassCancels holds each mass cancel's answer to follow its cancels, and to count them over all shards.
func (f *findings) checkMassCancels(h *trader.History) {
	uncounted := 0
	for i := range h.Reports {
		switch r := &h.Reports[i]; {
		case r.Kind == book.Canceled && r.Reason == book.CanceledInMass:
			uncounted++
		case r.Kind == book.MassCanceled:
			if uncounted -= int(r.Count); uncounted < 0 {
				f.add(MassCountDiffers, h.CompID, "%+v counts %d orders whose cancels have not come", *r, -uncounted)
				return
			}
		}
	}
	if uncounted > 0 {
		f.add(MassCountDiffers, h.CompID, "no mass cancel's answer counts %d of the canceled orders", uncounted)
	}
}

// CheckCopies holds a drop copy to the reports of its firm's one session, which has the same dialect: all of them,
// once, in each instrument's order, and no others.
func CheckCopies(copies, own *trader.History) []Breach {
	var f findings
	f.checkNumbers(copies)
	owed := map[string][]*trader.Report{}
	for i := range own.Reports {
		if r := &own.Reports[i]; r.FromBook() {
			owed[r.Symbol] = append(owed[r.Symbol], r)
		}
	}
	for _, copied := range copies.Reports {
		if copied.Symbol == "" {
			copied.Symbol = own.Request(copied.ClOrdID).Symbol
		}
		switch next := owed[copied.Symbol]; {
		case copied.TurnedAway():
			continue
		case len(next) == 0:
			f.add(CopyDiffers, copies.CompID, "%s got nothing like %+v", own.CompID, copied)
		case next[0].Execution != copied.Execution:
			f.add(CopyDiffers, copies.CompID, "%+v came in place of %+v", copied, *next[0])
		default:
			owed[copied.Symbol] = next[1:]
			continue
		}
		return f.breaches // the rest would be out of step
	}
	for _, left := range owed {
		if len(left) > 0 {
			f.add(CopyDiffers, copies.CompID, "%d copies never came, from %+v on", len(left), *left[0])
		}
	}
	return f.breaches
}

// CheckPrints holds a subscriber to no trade twice. Unless a later snapshot took the place of some, it must also have
// every trade of the traders, who are all that traded its symbols.
func CheckPrints(subscriber *trader.History, symbols int, histories []*trader.History) []Breach {
	var f findings
	f.checkNumbers(subscriber)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(subscriber.Prints))))
	if repeats := len(subscriber.Prints) - distinct; repeats > 0 {
		f.add(MarketDataDiffers, subscriber.CompID, "%d trades came again", repeats)
	}
	trades := 0
	for _, r := range reports(histories) {
		if r.Kind == book.Traded && r.Side == book.Buy {
			trades++
		}
	}
	if distinct > trades || distinct < trades && subscriber.Snapshots == symbols {
		f.add(MarketDataDiffers, subscriber.CompID, "it was told of %d trades, and the traders of %d", distinct, trades)
	}
	return f.breaches
}

// CheckDisconnects holds cancel on disconnect, with no grace, to the one session that has it: an order ends that way
// only if a connection has ended since it was sent, and none that was open then can be amended afterwards. The traders
// must have withdrawn their orders, which finds any that lasted.
func CheckDisconnects(histories []*trader.History, careful string) []Breach {
	var f findings
	for _, h := range histories {
		lost := func(from, to time.Duration) bool {
			return h.CompID == careful && slices.ContainsFunc(h.Connections, func(c trader.Connection) bool { return from <= c.Closed && c.Closed < to })
		}
		for i := range h.Reports {
			r := &h.Reports[i]
			request := h.Request(r.ClOrdID)
			switch order := h.Request(request.Order); {
			case r.Reason == book.Disconnected && !lost(order.Sent, r.At):
				f.add(CanceledInError, h.CompID, "%+v", *r)
			case (r.Kind == book.Replaced || r.Kind == book.Canceled && r.OrigClOrdID != 0) && !order.TurnedAway && lost(order.Answered, request.Sent):
				f.add(NotCanceled, h.CompID, "the order outlived its connection, until %+v", *r)
			}
		}
	}
	return f.breaches
}
