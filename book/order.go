package book

import "fixvenue/book/internal/store"

// order is an open order, or a closed or refused one that is still remembered. It lives exactly as long as its
// latest ClOrdID, which is the last of its chain to be forgotten.
type order struct {
	number   orderNumber // zero if it was refused
	price    Price
	qty      Qty
	cumQty   Qty
	notional uint128 // the sum of price × quantity over its trades

	links   [2]links  // while open
	level   store.Ref // while resting; zero until it first does
	name    store.Ref // its latest ClOrdID
	session uint32
	symbol  store.Text // its instrument's, or its own if it was refused
	memo    store.Text
	extra   store.Ref // zero for a plain order
	entered day

	side        Side
	ordType     OrdType
	timeInForce TimeInForce
	status      OrdStatus
}

// orderNumber counts a shard's accepted orders from 1. It is the OrderID without the shard's part.
type orderNumber uint64

func (m *Market) findOrder(number orderNumber) store.Ref {
	ref := m.byNumber.Find(uint64(number))
	if ref != 0 && len(m.forgotten) > 0 && !m.orders.Peek(ref).open() {
		m.release()
		return m.findOrder(number)
	}
	return ref
}

// touch reads both cache lines of an order.
func (o *order) touch() uint32 { return uint32(o.number) + uint32(o.status) }

func (o *order) open() bool { return o.status == StatusNew || o.status == StatusPartiallyFilled }

func (o *order) leavesQty() Qty {
	if !o.open() {
		return 0
	}
	return o.qty - o.cumQty
}

func (o *order) fill(price Price, qty Qty) {
	o.cumQty += qty
	o.notional.add(product(price, qty))
	o.status = StatusPartiallyFilled
	if o.cumQty == o.qty {
		o.status = StatusFilled
	}
}

// mayRest reports whether what is left of such an order stays in the book.
func mayRest(ordType OrdType, timeInForce TimeInForce) bool {
	return !ordType.AtMarket() && timeInForce.lasts()
}

func (t TimeInForce) lasts() bool { return t == Day || t == GTC || t == GTD }

func (t TimeInForce) trades() bool { return t.lasts() || t == IOC || t == FOK }

func (s Side) sells() bool { return s == Sell || s == SellShort || s == SellShortExempt }

func (s Side) trades() bool { return s == Buy || s.sells() }
