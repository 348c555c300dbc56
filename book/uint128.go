package book

import "math/bits"

// uint128 holds sums that pass 64 bits: a single price or quantity can take 63.
type uint128 struct{ hi, lo uint64 }

func wide(qty Qty) uint128 { return uint128{lo: uint64(qty)} }

func product(price Price, qty Qty) uint128 {
	hi, lo := bits.Mul64(uint64(price), uint64(qty))
	return uint128{hi, lo}
}

func (u *uint128) add(v uint128) {
	lo, carry := bits.Add64(u.lo, v.lo, 0)
	u.hi, u.lo = u.hi+v.hi+carry, lo
}

func (u *uint128) sub(v uint128) {
	lo, borrow := bits.Sub64(u.lo, v.lo, 0)
	u.hi, u.lo = u.hi-v.hi-borrow, lo
}

func (u *uint128) less(v uint128) bool { return u.hi < v.hi || u.hi == v.hi && u.lo < v.lo }

// per divides a notional by the positive quantity that made it, to the nearest unit with halves going up.
func (u *uint128) per(qty Qty) Price {
	quotient, remainder := bits.Div64(u.hi, u.lo, uint64(qty))
	if 2*remainder >= uint64(qty) {
		quotient++
	}
	return Price(quotient)
}
