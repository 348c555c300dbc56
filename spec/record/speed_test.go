package record

import (
	"testing"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func BenchmarkEvent(b *testing.B) {
	ev := book.Event{
		Session: []byte("BROKER1"), Firm: []byte("ACME"), Kind: book.Accepted, Time: 1 << 60, Seq: 1 << 22, Request: book.RequestID{MsgSeqNum: 1 << 18},
		Symbol: []byte("AAPL"), ClOrdID: []byte("20270104-123456"), ExecID: 1 << 23, Side: book.Buy, OrdType: 2, TimeInForce: 1, Status: 1,
		Price: 187 * decimal.One, Qty: 300 * decimal.One, LeavesQty: 300 * decimal.One, OrderID: 1 << 21,
	}
	items := AppendEvent(nil, &ev)
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			items = AppendEvent(items[:0], &ev)
		}
	})
	b.Run("decode", func(b *testing.B) {
		for decoded := new(book.Event); b.Loop(); {
			if rest := items; rest.NextEvent(decoded) != nil {
				b.Fatal("it does not decode")
			}
		}
	})
}
