package book

import (
	"fmt"

	"fixvenue/book/internal/store"
	"fixvenue/spec/decimal"
)

// readName reads one of the records that start with a ClOrdID.
func (rs *restorer) readName(tag byte) error {
	s, key, retired := rs.current, rs.key(rs.in.Bytes()), tickNum(rs.in.Uint())
	if s == nil || !validClOrdID(key.clOrdID) || rs.findName(s, key) != nil {
		return fmt.Errorf("ClOrdID %.64q is impossible, repeated or in no session", key.clOrdID)
	}
	ref, n := rs.addName(s, key, 0)
	var err error
	switch tag {
	case refusalRecord:
		n.refused, n.refusal = CommandKind(rs.in.Byte()), Reason(rs.in.Byte())
	case aliasRecord:
		n.order, err = rs.await(orderNumber(rs.in.Uint()))
	case orderRecord:
		n.order, err = rs.readOrder(ref)
	}
	switch {
	case err != nil:
		return fmt.Errorf("ClOrdID %q of %.64q: %w", key.clOrdID, s.compID, err)
	case tag == orderRecord && rs.orders.At(n.order).open():
		o := rs.orders.At(n.order)
		rs.admit(s, n.order, o)
		if rs.waiting(o) {
			rs.park(rs.instrumentOf(o), n.order, o)
		} else {
			rs.unqueued++
		}
	case s.retired.Len() == rs.bounds.ClOrdIDs:
		return fmt.Errorf("%.64q has more ClOrdIDs than the bound", s.compID)
	default:
		rs.retire(s, ref, retired)
	}
	return nil
}

// await returns the place of an order that has not been described yet, which is one with no name.
func (rs *restorer) await(number orderNumber) (store.Ref, error) {
	if number == 0 || number > rs.lastOrder {
		return 0, fmt.Errorf("order %d was never accepted", number)
	}
	ref := rs.findOrder(number)
	if ref == 0 {
		var o *order
		ref, o = rs.orders.Alloc()
		*o = order{number: number, session: rs.current.position}
		rs.byNumber.Add(uint64(number), ref)
		rs.awaited++
	} else if o := rs.orders.At(ref); o.name != 0 || o.session != rs.current.position {
		return 0, fmt.Errorf("order %d is repeated", number)
	}
	return ref, nil
}

func (rs *restorer) readOrder(latest store.Ref) (store.Ref, error) {
	in := rs.in
	o := order{
		name: latest, session: rs.current.position, extra: rs.extra,
		number: orderNumber(in.Uint()), price: Price(in.Uint()), qty: Qty(in.Uint()), cumQty: Qty(in.Uint()),
		notional: uint128{in.Uint(), in.Uint()}, entered: day(in.Uint()),
		side: Side(in.Byte()), ordType: OrdType(in.Byte()), timeInForce: TimeInForce(in.Byte()),
		status: OrdStatus(in.Byte()),
	}
	rs.extra, rs.names.At(latest).refusal = 0, Reason(in.Byte())
	symbol, memo := in.Bytes(), in.Bytes()
	if !o.possible() || !rs.possibleExtra(&o) || len(symbol) > MaxSymbolLength || len(memo) > MaxMemoLength {
		return 0, fmt.Errorf("order %d is impossible", o.number)
	}
	o.memo = rs.texts.Add(memo)
	if o.status == StatusRejected {
		o.symbol = rs.texts.Add(symbol)
		ref, place := rs.orders.Alloc()
		*place = o
		return ref, nil
	}
	listed := rs.instruments.find(symbol)
	if listed == nil {
		return 0, fmt.Errorf("symbol %q is not listed", symbol)
	}
	o.symbol = listed.symbol
	ref, err := rs.await(o.number)
	if err == nil {
		*rs.orders.At(ref) = o
		rs.awaited--
	}
	return ref, err
}

// possible reports whether an order's fields agree with its status.
func (o *order) possible() bool {
	ceiling := product(decimal.Max, o.cumQty)
	sound := o.side.trades() && 0 <= o.cumQty && o.cumQty <= o.qty && o.qty <= decimal.Max &&
		0 <= o.price && o.price <= decimal.Max && !ceiling.less(o.notional)
	switch o.status {
	case StatusRejected:
		return o.number == 0 && o.cumQty == 0
	case StatusNew, StatusPartiallyFilled:
		return sound && o.cumQty < o.qty
	case StatusFilled, StatusCanceled, StatusExpired:
		return sound
	default:
		return false
	}
}
