package fix

import (
	"math"

	"fixvenue/book"
)

// foreignOrderID stands for an OrderID that the venue cannot have given. No order has it, and no report shows it.
const foreignOrderID book.OrderID = math.MaxUint64

// readRequest makes the Command. What is valid FIX but cannot be traded goes to the book with a Fault, so that the
// member's order system gets the report that closes its request.
func (m *Message) readRequest() {
	kind := m.layout.Kind
	orderRef := tagOrigClOrdID
	if kind == book.Status {
		orderRef = tagClOrdID
	}
	if kind != book.NewOrder && !m.has(orderRef) && !m.has(tagOrderID) {
		m.fault(RequiredTagMissing, orderRef, "is required when there is no OrderID (37)")
	}
	memo := m.readMemo()
	if m.Reject != nil {
		return
	}

	c := &m.Command
	c.Kind, c.Symbol, c.ClOrdID, c.Side = kind, m.text(tagSymbol), m.text(tagClOrdID), book.Side(m.number(tagSide))
	c.PossResend = m.flag(tagPossResend) || m.flag(tagPossDupFlag)
	if kind != book.NewOrder {
		c.OrigClOrdID, c.StatusReqID = m.text(tagOrigClOrdID), m.text(tagOrdStatusReqID)
		id, _ := parseInt(m.text(tagOrderID))
		if c.OrderID = book.OrderID(id); id == 0 && !m.has(orderRef) {
			c.OrderID = foreignOrderID
		}
	}
	if kind == book.NewOrder || kind == book.Replace {
		m.readTerms()
	}
	m.keepMemo(memo)
}

func (m *Message) keepMemo(memo []byte) {
	if len(memo) > book.MaxMemoLength {
		m.refuse(book.MemoTooLong)
	} else if len(memo) > 0 {
		m.Command.Memo = memo
	}
}

func (m *Message) readTerms() {
	c := &m.Command
	c.OrdType, c.TimeInForce = book.OrdType(m.number(tagOrdType)), book.TimeInForce(m.number(tagTimeInForce))
	if c.TimeInForce == 0 && c.Kind == book.NewOrder {
		c.TimeInForce = book.Day
	}
	c.Qty = book.Qty(m.amount(tagOrderQty, book.OffLot, book.BadQty))
	// Order systems often leave a reference price on a market order.
	if !c.OrdType.AtMarket() {
		c.Price = book.Price(m.amount(tagPrice, book.OffTick, book.BadPrice))
	}
	if m.seen&m.layout.instructions == 0 {
		return
	}
	m.readHandling()
	if m.hasUnsupportedInstruction() {
		m.refuse(book.UnsupportedInstruction)
	}
}

func (m *Message) amount(tag int, ifTooPrecise, ifTooLarge book.Reason) int64 {
	switch n := m.number(tag); n {
	case tooPrecise:
		m.refuse(ifTooPrecise)
	case tooLarge:
		m.refuse(ifTooLarge)
	default:
		return n
	}
	return 0
}

func (m *Message) refuse(reason book.Reason) {
	if m.Command.Fault == 0 {
		m.Command.Fault = reason
	}
}
