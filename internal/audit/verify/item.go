package verify

import (
	"encoding/binary"
	"hash/maphash"
	"strconv"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// item is something that two streams both hold: a request, in the journal and the commands, or a report, in the
// events and the journal. It is reduced to a hash of what the two must agree on.
type item struct {
	spot
	kind  itemKind
	shard int
	id    book.RequestID // an execution's has its ExecID for MsgSeqNum, and so sorts as a request's does
	hash  uint64
	told  toldTime // an execution's TransactTime
}

// seed is new at each run, so that no forgery can be made to have the hash of what it replaces.
var seed = maphash.MakeSeed()

type itemKind uint8

const (
	request itemKind = iota
	execution
	cancelReject // its message does not tell the shard
	itemKinds
)

// tally stands for any number of items, in no order.
type tally struct{ count, sum uint64 }

func (t *tally) add(hash uint64)    { t.count, t.sum = t.count+1, t.sum+hash }
func (t *tally) remove(hash uint64) { t.count, t.sum = t.count-1, t.sum-hash }

// hashRequest leaves out what a gateway adds to a member's words: the time and a fault.
func hashRequest(id book.RequestID, c *book.Command) uint64 {
	var scratch [512]byte
	text := append(scratch[:0], byte(c.Kind), byte(c.Side), byte(c.OrdType), byte(c.TimeInForce), byte(c.SelfTrade))
	text = strconv.AppendBool(strconv.AppendBool(text, c.PostOnly), c.ExpireByDate)
	for _, n := range [...]uint64{
		id.Resets, id.MsgSeqNum, uint64(c.Price), uint64(c.Qty), uint64(c.StopPx), uint64(c.MinQty), uint64(c.MaxFloor),
		uint64(c.OrderID), uint64(c.ExpireTime),
	} {
		text = binary.LittleEndian.AppendUint64(text, n)
	}
	for _, name := range [...][]byte{c.Symbol, c.ClOrdID, c.OrigClOrdID, c.Memo} {
		text = append(append(text, name...), 1)
	}
	return maphash.Bytes(seed, text)
}

// hashField makes nothing of zero, which some dialects send and others leave out.
func hashField(tag uint64, value []byte) uint64 {
	if len(value) == 0 || string(value) == "0" {
		return 0
	}
	return maphash.Bytes(seed, value) * (2*tag + 1)
}

// combine keeps the sum of many reports from being the same when two of them swap a field.
func combine(fields uint64) uint64 { return (fields ^ fields>>29) * 0x9e3779b97f4a7c15 }

// readExecution reports false for the answer to a status request, which changes nothing, and which a mass request
// may merge with others.
func readExecution(report []byte) (id book.ExecID, hash uint64, ok bool) {
	for tag, value := range fix.Fields(report) {
		switch tag {
		case message.ExecID:
			for _, digit := range value {
				id = 10*id + book.ExecID(digit-'0')
			}
			fallthrough
		case message.ClOrdID, message.CumQty, message.LastPx, message.LastQty, message.LeavesQty:
			hash += hashField(uint64(tag), value)
		case message.ExecType, message.ExecTransType:
			if string(value) == "I" || tag == message.ExecTransType && string(value) == "3" {
				return 0, 0, false
			}
		}
		if tag == message.CumQty {
			break // the last of them
		}
	}
	return id, combine(hash), true
}

// readEvent reports false for an event that has no report to compare.
func readEvent(ev *book.Event) (kind itemKind, hash uint64, ok bool) {
	var scratch [32]byte
	amount := func(tag uint64, n int64) uint64 { return hashField(tag, decimal.Append(scratch[:0], n)) }
	switch ev.Kind {
	case book.CancelRejected, book.ReplaceRejected:
		return cancelReject, hashCancelReject(ev.ClOrdID), true
	case book.Traded, book.Busted:
		hash = amount(message.LastPx, int64(ev.LastPx)) + amount(message.LastQty, int64(ev.LastQty))
	case book.Accepted, book.Rejected, book.Canceled, book.Replaced, book.Expired, book.Triggered:
	default:
		return 0, 0, false
	}
	hash += amount(message.CumQty, int64(ev.CumQty)) + amount(message.LeavesQty, int64(ev.LeavesQty)) + hashField(message.ClOrdID, ev.ClOrdID)
	return execution, combine(hash + hashField(message.ExecID, strconv.AppendUint(scratch[:0], uint64(ev.ExecID), 10))), true
}

func hashCancelReject(clOrdID []byte) uint64 {
	if string(clOrdID) == "NONE" { // what is sent for none
		return 0
	}
	return hashField(message.ClOrdID, clOrdID)
}
