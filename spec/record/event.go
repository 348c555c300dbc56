package record

import (
	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/book"
)

// firmField is written straight after the session, for FirmOf.
const firmField = 37

// AppendEvent adds ev to a run of items.
func AppendEvent(dst Items, ev *book.Event) Items {
	return putEvent(dst, itemsField, ev)
}

func putEvent(dst []byte, num protowire.Number, ev *book.Event) []byte {
	dst, start := begin(dst, num)
	dst = putBytes(dst, 1, ev.Session)
	dst = putBytes(dst, firmField, ev.Firm)
	dst = putInt(dst, 2, ev.Kind)
	dst = putFixed(dst, 3, ev.Time)
	dst = putInt(dst, 4, ev.Seq)
	dst = putInt(dst, 5, ev.Request.Resets)
	dst = putInt(dst, 6, ev.Request.MsgSeqNum)
	dst = putBytes(dst, 7, ev.Symbol)
	dst = putBytes(dst, 8, ev.ClOrdID)
	dst = putInt(dst, 9, ev.ExecID)
	dst = putInt(dst, 10, ev.Side)
	dst = putInt(dst, 11, ev.OrdType)
	dst = putInt(dst, 12, ev.TimeInForce)
	dst = putInt(dst, 13, ev.Price)
	dst = putInt(dst, 14, ev.Qty)
	dst = putInt(dst, 15, ev.Status)
	dst = putInt(dst, 16, ev.OrderID)
	dst = putInt(dst, 17, ev.LeavesQty)
	dst = putInt(dst, 18, ev.CumQty)
	dst = putInt(dst, 19, ev.AvgPx)
	dst = putInt(dst, 20, ev.LastPx)
	dst = putInt(dst, 21, ev.LastQty)
	dst = putInt(dst, 22, ev.TradeID)
	dst = putBool(dst, 23, ev.Maker)
	dst = putBytes(dst, 24, ev.OrigClOrdID)
	dst = putBytes(dst, 25, ev.StatusReqID)
	dst = putBytes(dst, 26, ev.Memo)
	dst = putInt(dst, 27, ev.Reason)
	dst = putInt(dst, 28, ev.TickSize)
	dst = putInt(dst, 29, ev.LotSize)
	dst = putBool(dst, 30, ev.PostOnly)
	dst = putInt(dst, 31, ev.MinQty)
	dst = putInt(dst, 32, ev.MaxFloor)
	dst = putInt(dst, 33, ev.ExpireTime)
	dst = putBool(dst, 34, ev.ExpireByDate)
	dst = putInt(dst, 35, ev.StopPx)
	dst = putBool(dst, 36, ev.Waiting)
	dst = putInt(dst, 38, ev.SelfTrade)
	dst = putInt(dst, 39, ev.Count)
	dst = putBool(dst, 40, ev.Mass)
	dst = putInt(dst, 41, ev.Answers)
	if ev.Control != nil {
		dst = putControl(dst, 42, ev.Control)
	}
	return end(dst, start)
}

// FirmOf returns the firm of an encoded event, without decoding the rest.
func FirmOf(item []byte) []byte {
	f := fields{rest: item}
	f.next() // the session
	if f.next() && f.num == firmField {
		return f.bytes
	}
	return nil
}

// DecodeEvent overwrites ev with an item.
func DecodeEvent(item []byte, ev *book.Event) error {
	*ev = book.Event{}
	f := fields{rest: item}
	for f.next() {
		switch f.num {
		case 1:
			ev.Session = f.bytes
		case 2:
			ev.Kind = book.EventKind(f.value)
		case 3:
			ev.Time = book.Time(f.value)
		case 4:
			ev.Seq = book.SeqNum(f.value)
		case 5:
			ev.Request.Resets = f.value
		case 6:
			ev.Request.MsgSeqNum = f.value
		case 7:
			ev.Symbol = f.bytes
		case 8:
			ev.ClOrdID = f.bytes
		case 9:
			ev.ExecID = book.ExecID(f.value)
		case 10:
			ev.Side = book.Side(f.value)
		case 11:
			ev.OrdType = book.OrdType(f.value)
		case 12:
			ev.TimeInForce = book.TimeInForce(f.value)
		case 13:
			ev.Price = book.Price(f.value)
		case 14:
			ev.Qty = book.Qty(f.value)
		case 15:
			ev.Status = book.OrdStatus(f.value)
		case 16:
			ev.OrderID = book.OrderID(f.value)
		case 17:
			ev.LeavesQty = book.Qty(f.value)
		case 18:
			ev.CumQty = book.Qty(f.value)
		case 19:
			ev.AvgPx = book.Price(f.value)
		case 20:
			ev.LastPx = book.Price(f.value)
		case 21:
			ev.LastQty = book.Qty(f.value)
		case 22:
			ev.TradeID = book.TradeID(f.value)
		case 23:
			ev.Maker = f.value != 0
		case 24:
			ev.OrigClOrdID = f.bytes
		case 25:
			ev.StatusReqID = f.bytes
		case 26:
			ev.Memo = f.bytes
		case 27:
			ev.Reason = book.Reason(f.value)
		case 28:
			ev.TickSize = book.Price(f.value)
		case 29:
			ev.LotSize = book.Qty(f.value)
		case 30:
			ev.PostOnly = f.value != 0
		case 31:
			ev.MinQty = book.Qty(f.value)
		case 32:
			ev.MaxFloor = book.Qty(f.value)
		case 33:
			ev.ExpireTime = book.Time(f.value)
		case 34:
			ev.ExpireByDate = f.value != 0
		case 35:
			ev.StopPx = book.Price(f.value)
		case 36:
			ev.Waiting = f.value != 0
		case firmField:
			ev.Firm = f.bytes
		case 38:
			ev.SelfTrade = book.SelfTrade(f.value)
		case 39:
			ev.Count = int64(f.value)
		case 40:
			ev.Mass = f.value != 0
		case 41:
			ev.Answers = book.CommandKind(f.value)
		case 42:
			ev.Control = f.control(false)
		}
	}
	return f.err
}
