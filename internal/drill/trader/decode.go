package trader

import (
	"bytes"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// inbound is a message from the venue. Its slices point into the read buffer.
type inbound struct {
	Message
	Execution
	raw                     []byte
	symbol, text, testReqID []byte
	beginSeqNo, endSeqNo    uint64
	run                     string
}

var kindByExecType = [256]book.EventKind{
	'0': book.Accepted, '1': book.Traded, '2': book.Traded, 'F': book.Traded, '4': book.Canceled,
	'5': book.Replaced, '8': book.Rejected, 'C': book.Expired, 'I': book.StatusReported, 'D': book.Triggered, 'L': book.Triggered,
}

var reasonByCode = func() map[string]book.Reason {
	reasons := map[string]book.Reason{}
	for _, def := range fix.Reasons {
		reasons[def.Code] = def.Reason
	}
	return reasons
}()

// decode reads a framed message. A value that makes no sense is left zero, for the checker to find.
func decode(raw []byte, run string) inbound {
	in := inbound{raw: raw, run: run}
	var (
		sent     []byte
		isStatus bool
	)
	for tag, value := range fix.Fields(raw) {
		switch tag {
		case 9, 10: // BodyLength, CheckSum
		case 43:
			in.PossDup = char(value) == 'Y'
		case 52, 122: // OrigSendingTime wins over SendingTime
			if sent == nil || tag == 122 {
				sent = value
			}
		default:
			in.Digest = mix(in.Digest+uint64(tag), value)
			isStatus = isStatus || tag == 20 && char(value) == '3' // ExecTransType, in FIX 4.2
			in.set(tag, value)
		}
	}
	in.Digest = mix(in.Digest, sent)
	if isStatus {
		in.Kind = book.StatusReported
	}
	if in.MsgType == msgMassCancelReport {
		in.Kind, in.OrderID = book.MassCanceled, 0 // its OrderID names the request
	}
	if in.Status == '5' { // FIX 4.2 has Replaced in place of New
		in.Status = book.StatusNew
	}
	code, _, _ := bytes.Cut(in.text, []byte(":"))
	in.Reason = reasonByCode[string(code)]
	if in.MsgType == msgBusinessReject && in.TurnedAway() {
		in.Declined, in.Kind = true, book.StatusReported
	}
	return in
}

func (in *inbound) set(tag int, value []byte) {
	switch tag {
	case 6:
		in.AvgPx = amount[book.Price](value)
	case 7:
		in.beginSeqNo = number[uint64](value)
	case 11, 379: // ClOrdID, BusinessRejectRefID
		in.ClOrdID = parseID(in.run, value)
	case 14:
		in.CumQty = amount[book.Qty](value)
	case 16:
		in.endSeqNo = number[uint64](value)
	case 17:
		in.ExecID = number[book.ExecID](value)
	case 31:
		in.LastPx = amount[book.Price](value)
	case 32:
		in.LastQty = amount[book.Qty](value)
	case 34:
		in.MsgSeqNum = number[uint64](value)
	case 35:
		in.MsgType = char(value)
	case 36:
		in.NewSeqNo = number[uint64](value)
	case 37:
		in.OrderID = number[book.OrderID](value)
	case 38:
		in.Qty = amount[book.Qty](value)
	case 39:
		in.Status = book.OrdStatus(char(value))
	case 41:
		in.OrigClOrdID = parseID(in.run, value)
	case 44:
		in.Price = amount[book.Price](value)
	case 54:
		in.Side = book.Side(char(value))
	case 55:
		in.symbol = value
	case 58:
		in.text = value
	case 112:
		in.testReqID = value
	case 150:
		in.Kind = kindByExecType[char(value)]
	case 151:
		in.LeavesQty = amount[book.Qty](value)
	case 434: // CxlRejResponseTo
		if in.Kind = book.ReplaceRejected; char(value) == '1' {
			in.Kind = book.CancelRejected
		}
	case 527, 880: // SecondaryExecID, TrdMatchID
		in.TradeID = number[book.TradeID](value)
	case 533: // TotalAffectedOrders
		in.Count = number[uint32](value)
	case 851: // LastLiquidityInd
		in.Maker = char(value) == '1'
	}
}

func parseID(run string, clOrdID []byte) ID {
	if len(clOrdID) < len(run) || string(clOrdID[:len(run)]) != run {
		return 0
	}
	return number[ID](clOrdID[len(run):])
}

// number is zero unless text is how the venue writes a T, so that no two texts pass for the same ID.
func number[T ~uint32 | ~uint64](text []byte) T {
	n, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil || text[0] == '0' || uint64(T(n)) != n {
		return 0
	}
	return T(n)
}

func amount[T ~int64](text []byte) T {
	n, _ := decimal.Parse(text)
	return T(n)
}

func char(text []byte) byte {
	if len(text) != 1 {
		return 0
	}
	return text[0]
}

func mix(digest uint64, value []byte) uint64 {
	const prime = 1099511628211
	return (digest ^ xxhash.Sum64(value)) * prime
}
