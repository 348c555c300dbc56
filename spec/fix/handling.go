package fix

import (
	"bytes"

	"fixvenue/book"
)

// handlingTags are the fields of a book.Handling.
var handlingTags = []int{tagExecInst, tagStopPx, tagMinQty, tagMaxFloor, tagDisplayQty, tagExpireTime, tagExpireDate,
	tagSelfMatchInstruction}

// postOnly is the ExecInst that FIX calls Participate don't initiate.
const postOnly = "6"

// harmlessExecInsts ask for nothing but what the venue does anyway: not held, work, held, OK to cross, do not
// increase, do not reduce, reinstate on system failure or on a halt, non-negotiable, customer display, netting, trade
// along, strict limit, intermarket sweep, external routing allowed or not, and best execution.
const harmlessExecInsts = "125BEFHJNUVXbfghk"

func (m *Message) readHandling() {
	m.readExecInst()
	m.Command.StopPx = book.Price(m.amount(tagStopPx, book.BadStopPx, book.BadStopPx))
	m.Command.MinQty = book.Qty(m.amount(tagMinQty, book.OffLot, book.BadMinQty))
	m.readMaxFloor(tagMaxFloor)
	m.readMaxFloor(tagDisplayQty)
	m.readExpiry()
	m.readSelfTrade()
}

func (m *Message) readSelfTrade() {
	if n := m.number(tagSelfMatchInstruction); int64(book.CancelNewest) <= n && n <= int64(book.CancelBoth) {
		m.Command.SelfTrade = book.SelfTrade(n)
	} else if m.has(tagSelfMatchInstruction) {
		m.refuse(book.UnsupportedInstruction)
	}
}

// readMaxFloor refuses zero, which asks for an order that is wholly hidden.
func (m *Message) readMaxFloor(tag int) {
	if !m.has(tag) {
		return
	}
	c, shown := &m.Command, book.Qty(m.amount(tag, book.BadMaxFloor, book.BadMaxFloor))
	if shown == 0 {
		m.refuse(book.BadMaxFloor)
	} else if c.MaxFloor != 0 && c.MaxFloor != shown {
		m.refuse(book.ConflictingInstructions)
	}
	c.MaxFloor = shown
}

func (m *Message) readExecInst() {
	for rest := m.text(tagExecInst); len(rest) > 0; {
		var code []byte
		code, rest, _ = bytes.Cut(rest, []byte(" "))
		if string(code) == postOnly {
			m.Command.PostOnly = true
		} else if len(code) > 0 && !isOneOf(code, harmlessExecInsts) {
			m.refuse(book.UnsupportedInstruction)
		}
	}
}

func (e *Encoder) appendHandling(dst []byte, h *book.Handling) []byte {
	if h.PostOnly {
		dst = appendText(dst, "18=", postOnly)
	}
	if h.StopPx != 0 {
		dst = appendDecimal(dst, "99=", int64(h.StopPx))
	}
	if h.MinQty != 0 {
		dst = appendDecimal(dst, "110=", int64(h.MinQty))
	}
	if h.MaxFloor != 0 {
		dst = appendDecimal(dst, "111=", int64(h.MaxFloor))
		if e.dialect == FIX50SP2 {
			dst = appendDecimal(dst, "1138=", int64(h.MaxFloor))
		}
	}
	if h.ExpireTime != 0 {
		dst = e.appendExpiry(dst, h)
	}
	return dst
}
