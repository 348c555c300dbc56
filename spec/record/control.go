package record

import (
	"bytes"
	"cmp"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/book"
)

func putControl(dst []byte, num protowire.Number, c *book.Control) []byte {
	dst, start := begin(dst, num)
	for i, text := range [...]string{c.ID, c.Operator, c.Comment, c.Target, c.Firm} {
		dst = putBytes(dst, protowire.Number(1+i), []byte(text))
	}
	dst = putInt(dst, 6, c.State)
	dst = putInt(dst, 7, c.TradeID)
	for i := range c.Legs {
		dst = putEvent(dst, 8, &c.Legs[i])
	}
	dst = putInt(dst, 9, c.Collar)
	dst = putInt(dst, 10, c.ReferencePx)
	dst = putInt(dst, 11, c.MaxQty)
	dst = putInt(dst, 12, c.MaxValue)
	dst = putInt(dst, 13, c.HaltMove)
	dst = putInt(dst, 14, c.HaltWindow)
	dst = putInt(dst, 15, c.HaltFor)
	dst = putInt(dst, 16, c.Grace)
	dst = putInt(dst, 17, c.DefaultSelfTrade)
	dst = putInt(dst, 18, c.OpenOrders)
	dst = putInt(dst, 19, c.DayShift)
	dst = putBool(dst, 20, c.Closed)
	return end(dst, start)
}

// control decodes the current field, and shares no memory with it. Only a command's has legs.
func (f *fields) control(withLegs bool) *book.Control {
	c := &book.Control{}
	texts := [...]*string{&c.ID, &c.Operator, &c.Comment, &c.Target, &c.Firm}
	nested := fields{rest: f.bytes}
	for nested.next() {
		switch nested.num {
		case 1, 2, 3, 4, 5:
			*texts[nested.num-1] = string(nested.bytes)
		case 6:
			c.State = book.TradingState(nested.value)
		case 7:
			c.TradeID = book.TradeID(nested.value)
		case 8:
			if withLegs {
				c.Legs = append(c.Legs, book.Event{})
				f.err = cmp.Or(f.err, DecodeEvent(bytes.Clone(nested.bytes), &c.Legs[len(c.Legs)-1]))
			}
		case 9:
			c.Collar = book.BasisPoints(nested.value)
		case 10:
			c.ReferencePx = book.Price(nested.value)
		case 11:
			c.MaxQty = book.Qty(nested.value)
		case 12:
			c.MaxValue = book.Price(nested.value)
		case 13:
			c.HaltMove = book.BasisPoints(nested.value)
		case 14:
			c.HaltWindow = time.Duration(nested.value)
		case 15:
			c.HaltFor = time.Duration(nested.value)
		case 16:
			c.Grace = time.Duration(nested.value)
		case 17:
			c.DefaultSelfTrade = book.SelfTrade(nested.value)
		case 18:
			c.OpenOrders = int64(nested.value)
		case 19:
			c.DayShift = time.Duration(nested.value)
		case 20:
			c.Closed = nested.value != 0
		}
	}
	f.err = cmp.Or(f.err, nested.err)
	return c
}
