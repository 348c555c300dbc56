package fix

import (
	"cmp"
	"time"

	"fixvenue/book"
)

// What FIX puts in a required field that has nothing to say.
const (
	noID            = "NONE"
	noSymbol        = "[N/A]"
	sideUndisclosed = '7'
)

var (
	sideChars        = newCharSet(sides)
	ordTypeChars     = newCharSet(ordTypes)
	timeInForceChars = newCharSet(timesInForce)
)

// AppendReport appends the ExecutionReport or OrderCancelReject that tells a member of an event.
// It appends nothing for the kinds of event that are not for members.
func (e *Encoder) AppendReport(dst []byte, seq uint64, ev *book.Event) []byte {
	return e.appendReport(dst, seq, ev, "")
}

func (e *Encoder) appendReport(dst []byte, seq uint64, ev *book.Event, detail string) []byte {
	if ev.Kind < book.Accepted || ev.Kind > book.StatusReported && ev.Kind != book.Triggered {
		return dst
	}
	msgType := byte('8')
	if ev.Kind == book.CancelRejected || ev.Kind == book.ReplaceRejected {
		msgType = '9'
	}
	var echo memo
	if len(ev.Memo) > 0 {
		echo = splitMemo(ev.Memo)
	}
	dst, at := e.begin(dst, msgType, seq)
	dst = append(dst, echo.routing...)
	if ev.OrderID == 0 || ev.OrderID == foreignOrderID {
		dst = append(dst, "37="+noID+"\x01"...)
	} else {
		dst = appendUint(dst, "37=", uint64(ev.OrderID))
	}
	if msgType == '9' {
		dst = e.appendCancelReject(dst, ev)
	} else {
		dst = e.appendExecution(dst, ev, echo.parties)
	}
	dst = append(dst, echo.account...)
	e.transactTime.set(time.Unix(0, int64(ev.Time)))
	dst = appendText(dst, "60=", e.transactTime.bytes())
	if ev.Reason != 0 {
		r := ReasonOf(ev.Reason)
		dst = appendText(append(append(dst, "58="...), r.Code...), ": ", cmp.Or(detail, r.Text))
	}
	return at.finish(dst)
}

func (e *Encoder) appendCancelReject(dst []byte, ev *book.Event) []byte {
	dst = appendRequired(dst, "11=", ev.ClOrdID, noID)
	dst = appendRequired(dst, "41=", ev.OrigClOrdID, noID)
	dst = appendChar(dst, "39=", ordStatus(ev))
	dst = appendChar(dst, "434=", choose(ev.Kind == book.CancelRejected, '1', '2'))
	return appendUint(dst, "102=", uint64(ReasonOf(ev.Reason).CxlRejReason.In(e.dialect)))
}

func (e *Encoder) appendExecution(dst []byte, ev *book.Event, parties []byte) []byte {
	dst = appendText(dst, "11=", ev.ClOrdID)
	dst = appendText(dst, "41=", ev.OrigClOrdID)
	if e.dialect != FIX42 {
		dst = append(appendText(dst, "790=", ev.StatusReqID), parties...)
	}
	dst = appendUint(dst, "17=", uint64(ev.ExecID))
	dst = e.appendState(dst, ev)
	dst = e.appendTerms(dst, ev)
	if ev.Kind == book.Traded {
		dst = e.appendFill(dst, ev)
	} else if e.dialect == FIX42 && ev.Kind != book.StatusReported {
		dst = append(dst, "32=0\x0131=0\x01"...) // order systems from before FIX 4.3 expect these on every report
	}
	dst = appendDecimal(dst, "151=", int64(ev.LeavesQty))
	dst = appendDecimal(dst, "14=", int64(ev.CumQty))
	return appendDecimal(dst, "6=", int64(ev.AvgPx))
}

var execTypeOf = [...]byte{
	book.Accepted: '0', book.Rejected: '8', book.Traded: 'F', book.Canceled: '4', book.Replaced: '5',
	book.Expired: 'C', book.StatusReported: 'I', book.Triggered: 'L',
}

func (e *Encoder) appendState(dst []byte, ev *book.Event) []byte {
	execType, status := execTypeOf[ev.Kind], ordStatus(ev)
	if e.dialect == FIX42 {
		dst = appendChar(dst, "20=", choose(ev.Kind == book.StatusReported, '3', '0'))
		switch {
		case ev.Kind == book.Traded:
			execType = choose(ev.Status == book.StatusFilled, '2', '1')
		case ev.Kind == book.StatusReported:
			execType = status
		case ev.Kind == book.Replaced && ev.Status == book.StatusNew:
			status = execType // in FIX 4.2, Replaced takes precedence over New but not over Partially filled
		}
	}
	if ev.Kind == book.Triggered && e.dialect != FIX50SP2 {
		// Before FIX 5.0 there is no Triggered, so the order is Restated, at the broker's or the market's option.
		execType, dst = 'D', appendChar(dst, "378=", choose(e.dialect == FIX42, '4', '8'))
	}
	if (ev.Waiting || ev.Kind == book.Triggered) && e.dialect != FIX42 {
		dst = appendChar(dst, "636=", choose(ev.Waiting, 'N', 'Y'))
	}
	dst = appendChar(appendChar(dst, "150=", execType), "39=", status)
	if ev.Kind == book.Rejected || ev.Reason != 0 && status == byte(book.StatusRejected) {
		dst = appendUint(dst, "103=", uint64(ReasonOf(ev.Reason).OrdRejReason.In(e.dialect)))
	}
	return dst
}

func (e *Encoder) appendTerms(dst []byte, ev *book.Event) []byte {
	dst = appendRequired(dst, "55=", ev.Symbol, noSymbol)
	dst = appendChar(dst, "54=", choose(sideChars[ev.Side].Has(e.dialect), byte(ev.Side), sideUndisclosed))
	if ev.Qty != 0 {
		dst = appendDecimal(dst, "38=", int64(ev.Qty))
	}
	if ordTypeChars[ev.OrdType].Has(e.dialect) {
		dst = appendChar(dst, "40=", byte(ev.OrdType))
	}
	if ev.Price != 0 && !ev.OrdType.AtMarket() {
		dst = appendDecimal(dst, "44=", int64(ev.Price))
	}
	if timeInForceChars[ev.TimeInForce].Has(e.dialect) {
		dst = appendChar(dst, "59=", byte(ev.TimeInForce))
	}
	if ev.Handling != (book.Handling{}) {
		dst = e.appendHandling(dst, &ev.Handling)
	}
	return dst
}

func (e *Encoder) appendFill(dst []byte, ev *book.Event) []byte {
	dst = appendDecimal(dst, "32=", int64(ev.LastQty))
	dst = appendDecimal(dst, "31=", int64(ev.LastPx))
	switch e.dialect {
	case FIX42:
		return dst
	case FIX44:
		dst = appendUint(dst, "527=", uint64(ev.TradeID)) // its ExecutionReport has no TrdMatchID
	case FIX50SP2:
		dst = appendUint(dst, "880=", uint64(ev.TradeID))
		dst = appendChar(dst, "1057=", choose(ev.Maker, 'N', 'Y'))
	}
	return appendChar(dst, "851=", choose(ev.Maker, '1', '2'))
}

// ordStatus is Rejected when there is no order, as FIX has it for an unknown one.
func ordStatus(ev *book.Event) byte {
	return choose(ev.Status != 0, byte(ev.Status), byte(book.StatusRejected))
}

func appendRequired(dst []byte, prefix string, value []byte, otherwise string) []byte {
	if len(value) == 0 {
		return appendText(dst, prefix, otherwise)
	}
	return appendText(dst, prefix, value)
}

func choose(condition bool, yes, no byte) byte {
	if condition {
		return yes
	}
	return no
}
