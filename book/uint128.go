package book

import (
	"math/bits"

	"fixvenue/spec/decimal"
)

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

func (u uint128) less(v uint128) bool { return u.hi < v.hi || u.hi == v.hi && u.lo < v.lo }

// capped is the value, or decimal.Max if that is less.
func (u uint128) capped() int64 {
	if u.hi > 0 {
		return decimal.Max
	}
	return int64(min(u.lo, decimal.Max))
}

// over divides by a positive quantity, rounding down, to at most decimal.Max.
func (u uint128) over(qty Qty) Price {
	if u.hi >= uint64(qty) {
		return decimal.Max
	}
	quotient, _ := bits.Div64(u.hi, u.lo, uint64(qty))
	return Price(min(quotient, decimal.Max))
}

// per is over to the nearest unit, with halves going up.
func (u uint128) per(qty Qty) Price {
	u.add(wide(qty / 2))
	return u.over(qty)
}
