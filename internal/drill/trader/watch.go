package trader

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
)

// place names a level of the book that a subscriber rebuilds.
type place struct {
	symbol string
	side   byte // MDEntryType
	price  book.Price
}

// The values of MDEntryType (269).
const (
	entryBid   = '0'
	entryOffer = '1'
	entryTrade = '2'
)

// resubscribe is how soon a subscriber asks again after a refusal.
const resubscribe = 100 * time.Millisecond

// subscribe asks for every level and trade, under a new ID, so that what is resent of an earlier subscription is known.
func (t *Trader) subscribe() {
	l := t.link
	if t.cfg.Role != config.MarketData || l.mdReqID != "" {
		return
	}
	l.mdReqID = strconv.FormatUint(t.nextOut, 10)
	f := t.admin(msgMarketDataRequest).text(262, l.mdReqID).char(263, '1').char(264, '0').char(265, '1').
		number(267, 3).char(269, entryBid).char(269, entryOffer).char(269, entryTrade).number(146, uint64(len(t.cfg.Instruments)))
	for _, in := range t.cfg.Instruments {
		f = f.text(55, in.Symbol)
	}
	t.send(f)
}

// follow applies market data that is in sequence.
func (t *Trader) follow(in *inbound) {
	if string(fix.Get(in.raw, 262)) != t.link.mdReqID {
		return
	}
	switch in.MsgType {
	case msgMarketDataReject:
		t.link.mdReqID = ""
	case msgSnapshot:
		t.history.Snapshots++
		for at := range t.levels {
			if at.symbol == string(in.symbol) {
				delete(t.levels, at)
			}
		}
	}
	var (
		at      place
		qty     book.Qty
		deleted bool
	)
	for tag, value := range fix.Fields(in.raw) {
		switch tag {
		case 279: // MDUpdateAction
			deleted = char(value) == '2'
		case 269:
			at.side = char(value)
		case 278: // MDEntryID
			if at.side == entryTrade {
				t.history.Prints = append(t.history.Prints, number[book.TradeID](value))
			}
		case 55:
			at.symbol = string(value)
		case 270:
			if at.price = amount[book.Price](value); deleted {
				delete(t.levels, at)
			}
		case 271:
			qty = amount[book.Qty](value)
		case 346: // NumberOfOrders
			if !deleted {
				t.levels[at] = book.Level{Price: at.price, Qty: qty, Orders: int64(number[uint32](value))}
			}
		}
	}
}

// Depth returns the levels that market data has given an instrument, best first.
func (t *Trader) Depth(symbol string) (bids, asks []book.Level) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for at, level := range t.levels {
		if at.symbol == symbol && at.side == entryBid {
			bids = append(bids, level)
		} else if at.symbol == symbol {
			asks = append(asks, level)
		}
	}
	slices.SortFunc(bids, func(a, b book.Level) int { return cmp.Compare(b.Price, a.Price) })
	slices.SortFunc(asks, func(a, b book.Level) int { return cmp.Compare(a.Price, b.Price) })
	return bids, asks
}

// AwaitLogon waits until the trader is logged on and, if it is a subscriber, has had a snapshot of each instrument.
func (t *Trader) AwaitLogon(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.await(ctx, "a logon and any snapshots", func() bool {
		return t.loggedOn() && (t.cfg.Role != config.MarketData || t.history.Snapshots >= len(t.cfg.Instruments))
	})
}

// AwaitCopies waits until a drop copy has as many reports as the books have sent to a trader.
func (t *Trader) AwaitCopies(ctx context.Context, of *Trader) error {
	of.mu.Lock()
	owed := of.history.fromBooks()
	of.mu.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.await(ctx, "its copies", func() bool { return len(t.history.Reports) >= owed && t.history.fromBooks() >= owed })
}

func (h *History) fromBooks() (n int) {
	for i := range h.Reports {
		if h.Reports[i].FromBook() {
			n++
		}
	}
	return n
}
