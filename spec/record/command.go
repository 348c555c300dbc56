package record

import "fixvenue/book"

// AppendCommand adds cmd to a run of items.
func AppendCommand(dst Items, cmd *book.Command) Items {
	dst, start := begin(dst, itemsField)
	dst = putBytes(dst, 1, cmd.Session)
	dst = putInt(dst, 2, cmd.Kind)
	dst = putFixed(dst, 3, cmd.Time)
	dst = putInt(dst, 4, cmd.Epoch)
	dst = putInt(dst, 5, cmd.Request.Resets)
	dst = putInt(dst, 6, cmd.Request.MsgSeqNum)
	dst = putBytes(dst, 7, cmd.Symbol)
	dst = putBytes(dst, 8, cmd.ClOrdID)
	dst = putBytes(dst, 9, cmd.OrigClOrdID)
	dst = putInt(dst, 10, cmd.Side)
	dst = putInt(dst, 11, cmd.OrdType)
	dst = putInt(dst, 12, cmd.TimeInForce)
	dst = putInt(dst, 13, cmd.Price)
	dst = putInt(dst, 14, cmd.Qty)
	dst = putBytes(dst, 15, cmd.Memo)
	dst = putInt(dst, 16, cmd.OrderID)
	dst = putBytes(dst, 17, cmd.StatusReqID)
	dst = putBool(dst, 18, cmd.PossResend)
	dst = putInt(dst, 19, cmd.Fault)
	dst = putInt(dst, 20, cmd.TickSize)
	dst = putInt(dst, 21, cmd.LotSize)
	dst = putBool(dst, 22, cmd.CancelOnDisconnect)
	dst = putBool(dst, 23, cmd.PostOnly)
	dst = putInt(dst, 24, cmd.MinQty)
	dst = putInt(dst, 25, cmd.MaxFloor)
	dst = putInt(dst, 26, cmd.ExpireTime)
	dst = putBool(dst, 27, cmd.ExpireByDate)
	dst = putInt(dst, 28, cmd.StopPx)
	dst = putInt(dst, 29, cmd.SelfTrade)
	if cmd.Control != nil {
		dst = putControl(dst, 30, cmd.Control)
	}
	return end(dst, start)
}

// DecodeCommand overwrites cmd with an item.
func DecodeCommand(item []byte, cmd *book.Command) error {
	*cmd = book.Command{}
	f := fields{rest: item}
	for f.next() {
		switch f.num {
		case 1:
			cmd.Session = f.bytes
		case 2:
			cmd.Kind = book.CommandKind(f.value)
		case 3:
			cmd.Time = book.Time(f.value)
		case 4:
			cmd.Epoch = book.Epoch(f.value)
		case 5:
			cmd.Request.Resets = f.value
		case 6:
			cmd.Request.MsgSeqNum = f.value
		case 7:
			cmd.Symbol = f.bytes
		case 8:
			cmd.ClOrdID = f.bytes
		case 9:
			cmd.OrigClOrdID = f.bytes
		case 10:
			cmd.Side = book.Side(f.value)
		case 11:
			cmd.OrdType = book.OrdType(f.value)
		case 12:
			cmd.TimeInForce = book.TimeInForce(f.value)
		case 13:
			cmd.Price = book.Price(f.value)
		case 14:
			cmd.Qty = book.Qty(f.value)
		case 15:
			cmd.Memo = f.bytes
		case 16:
			cmd.OrderID = book.OrderID(f.value)
		case 17:
			cmd.StatusReqID = f.bytes
		case 18:
			cmd.PossResend = f.value != 0
		case 19:
			cmd.Fault = book.Reason(f.value)
		case 20:
			cmd.TickSize = book.Price(f.value)
		case 21:
			cmd.LotSize = book.Qty(f.value)
		case 22:
			cmd.CancelOnDisconnect = f.value != 0
		case 23:
			cmd.PostOnly = f.value != 0
		case 24:
			cmd.MinQty = book.Qty(f.value)
		case 25:
			cmd.MaxFloor = book.Qty(f.value)
		case 26:
			cmd.ExpireTime = book.Time(f.value)
		case 27:
			cmd.ExpireByDate = f.value != 0
		case 28:
			cmd.StopPx = book.Price(f.value)
		case 29:
			cmd.SelfTrade = book.SelfTrade(f.value)
		case 30:
			cmd.Control = f.control(true)
		}
	}
	return f.err
}
