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

// AppendReport appends the ExecutionReport, OrderCancelReject or OrderMassCancelReport that tells a member of an event.
// It appends nothing for the kinds of event that are not for members. On Busted, Count is the ExecID of the fill.
func (e *Encoder) AppendReport(dst []byte, seq uint64, ev *book.Event) []byte {
	return e.appendReport(dst, seq, ev, "", false)
}

// AppendCopy is AppendReport for a drop copy. OnBehalfOfCompID (115) names the session that got the original.
func (e *Encoder) AppendCopy(dst []byte, seq uint64, ev *book.Event) []byte {
	return e.appendReport(dst, seq, ev, "", true)
}

// msgTypeOf is zero for an event that is not for members.
var msgTypeOf = [256]byte{
	book.Accepted: '8', book.Rejected: '8', book.Traded: '8', book.Canceled: '8', book.Replaced: '8', book.Expired: '8',
	book.StatusReported: '8', book.Triggered: '8', book.MassReported: '8', book.Busted: '8',
	book.CancelRejected: '9', book.ReplaceRejected: '9', book.MassCanceled: 'r',
}

func (e *Encoder) appendReport(dst []byte, seq uint64, ev *book.Event, detail string, copied bool) []byte {
	msgType := msgTypeOf[ev.Kind]
	if msgType == 0 {
		return dst
	}
	if msgType == 'r' && e.dialect == FIX42 {
		msgType = '8' // the request came in another dialect, and still needs its one answer
	}
	var echo memo
	if len(ev.Memo) > 0 {
		echo = splitMemo(ev.Memo)
	}
	dst, at := e.begin(dst, msgType, seq)
	if dst = append(dst, echo.routing...); copied {
		dst = appendText(dst, "115=", ev.Session)
	}
	switch msgType {
	case '8':
		dst = append(e.appendExecution(appendOrderID(dst, ev.OrderID), ev, echo.parties), echo.account...)
		if echo.rule80A != nil || echo.capacity != nil {
			dst = e.appendCapacity(dst, &echo)
		}
		if copied && e.dialect != FIX42 {
			dst = append(dst, "797=Y\x01"...)
		}
	case '9':
		dst = append(e.appendCancelReject(appendOrderID(dst, ev.OrderID), ev), echo.account...)
	default:
		dst = e.appendMassCanceled(dst, ev, &echo)
	}
	dst = e.appendTransactTime(dst, ev.Time)
	if ev.Reason != 0 {
		r := ReasonOf(ev.Reason)
		dst = appendReason(dst, r.Code, cmp.Or(detail, r.Text))
	}
	return at.finish(dst)
}

func appendOrderID(dst []byte, id book.OrderID) []byte {
	if id == 0 || id == foreignOrderID {
		return append(dst, "37="+noID+"\x01"...)
	}
	return appendUint(dst, "37=", uint64(id))
}

func (e *Encoder) appendTransactTime(dst []byte, at book.Time) []byte {
	e.transactTime.set(time.Unix(0, int64(at)))
	return appendText(dst, "60=", e.transactTime.bytes())
}

func appendReason(dst []byte, code, text string) []byte {
	return appendText(append(append(dst, "58="...), code...), ": ", text)
}

func (e *Encoder) appendCancelReject(dst []byte, ev *book.Event) []byte {
	dst = appendRequired(dst, "11=", ev.ClOrdID, noID)
	dst = appendRequired(dst, "41=", ev.OrigClOrdID, noID)
	dst = appendChar(dst, "39=", ordStatus(ev))
	dst = appendChar(dst, "434=", choose(ev.Kind == book.CancelRejected, '1', '2'))
	return appendUint(dst, "102=", uint64(ReasonOf(ev.Reason).CxlRejReason.In(e.dialect)))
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
