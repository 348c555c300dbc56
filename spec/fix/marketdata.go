package fix

import (
	"time"

	"fixvenue/book"
)

// A run is market data entries end to end. It is valid in every dialect and for every session, so it is written once
// and wrapped for each subscriber.

// Level is what shows at one price.
type Level struct {
	Side   book.Side // Buy for a bid
	Price  book.Price
	Qty    book.Qty
	Orders int64
}

// Trade is a trade as the public sees it.
type Trade struct {
	ID    book.TradeID
	Time  book.Time
	Price book.Price
	Qty   book.Qty
	Taker book.Side
}

// UpdateAction is FIX's MDUpdateAction (279).
type UpdateAction byte

// What can happen to a level.
const (
	NewLevel    UpdateAction = '0'
	ChangeLevel UpdateAction = '1'
	DeleteLevel UpdateAction = '2'
)

// AppendLevel adds a level to a snapshot's run.
func AppendLevel(run []byte, l Level) []byte { return l.appendAmounts(l.appendType(run)) }

// AppendLastTrade adds a trade to a snapshot's run, where it can have no ID.
func AppendLastTrade(run []byte, t Trade) []byte { return t.appendTerms(append(run, "269=2\x01"...)) }

// AppendLevelUpdate adds a change of a level to an increment's run. A level is named by its side and price.
func AppendLevelUpdate(run []byte, action UpdateAction, symbol string, l Level) []byte {
	run = appendText(l.appendType(appendChar(run, "279=", byte(action))), "55=", symbol)
	if action == DeleteLevel {
		return appendDecimal(run, "270=", int64(l.Price))
	}
	return l.appendAmounts(run)
}

// AppendTrade adds a trade to an increment's run.
func AppendTrade(run []byte, symbol string, t Trade) []byte {
	return t.appendTerms(t.appendName(append(run, "279=0\x01"...), symbol))
}

// AppendBust adds the deletion of a busted trade to an increment's run.
func AppendBust(run []byte, symbol string, t Trade) []byte {
	return appendAmounts(t.appendName(append(run, "279=2\x01285=0\x01"...), symbol), t.Price, t.Qty)
}

// AppendSnapshot appends a MarketDataSnapshotFullRefresh round a run of count entries, which may be none.
func (e *Encoder) AppendSnapshot(dst []byte, seq uint64, mdReqID, symbol string, run []byte, count int) []byte {
	dst, at := e.begin(dst, 'W', seq)
	dst = appendText(appendText(dst, "262=", mdReqID), "55=", symbol)
	return at.finish(append(appendUint(dst, "268=", uint64(count)), run...))
}

// AppendIncrement appends a MarketDataIncrementalRefresh round a run of count entries.
func (e *Encoder) AppendIncrement(dst []byte, seq uint64, mdReqID string, run []byte, count int) []byte {
	dst, at := e.begin(dst, 'X', seq)
	return at.finish(append(appendUint(appendText(dst, "262=", mdReqID), "268=", uint64(count)), run...))
}

func (l Level) appendType(run []byte) []byte {
	return appendChar(run, "269=", choose(l.Side == book.Buy, '0', '1'))
}

func (l Level) appendAmounts(run []byte) []byte {
	return appendUint(appendAmounts(run, l.Price, l.Qty), "346=", uint64(l.Orders))
}

func (t Trade) appendName(run []byte, symbol string) []byte {
	return appendText(appendUint(append(run, "269=2\x01"...), "278=", uint64(t.ID)), "55=", symbol)
}

// appendTerms names the aggressor as the buyer or the seller, since no standard dictionary has AggressorSide.
func (t Trade) appendTerms(run []byte) []byte {
	run = append(appendAmounts(run, t.Price, t.Qty), "272="...)
	at := time.Unix(0, int64(t.Time)).UTC()
	run = append(at.AppendFormat(run, dateLayout), "\x01273="...)
	run = append(at.AppendFormat(run, "15:04:05.000"), soh)
	switch t.Taker {
	case 0:
		return run
	case book.Buy:
		return append(run, "288=TAKER\x01"...)
	}
	return append(run, "289=TAKER\x01"...)
}

func appendAmounts(run []byte, price book.Price, qty book.Qty) []byte {
	return appendDecimal(appendDecimal(run, "270=", int64(price)), "271=", int64(qty))
}
