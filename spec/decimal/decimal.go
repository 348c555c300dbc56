// Package decimal converts between decimal text and the venue's fixed-point integers, exactly or not at all.
package decimal

import (
	"errors"
	"strconv"
)

const (
	// Places is the number of decimal places that a value keeps.
	Places = 8
	// One is the integer that stands for 1.
	One = 100_000_000
	// Max is the largest magnitude, 90 billion.
	Max = 90_000_000_000 * One
)

// The ways in which text fails to be a value.
var (
	ErrSyntax    = errors.New("not a plain decimal number")
	ErrPrecision = errors.New("more than 8 decimal places")
	ErrRange     = errors.New("larger than 90000000000")
)

// Parse reads a FIX decimal: an optional minus sign, digits and at most one point.
// Leading and trailing zeros are free. ErrSyntax takes precedence over the other errors.
func Parse(text []byte) (int64, error) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	var (
		whole, fraction uint64
		digits          int
		point           bool
		err             error
	)
	weight := uint64(One)
	for _, c := range text {
		digit := uint64(c - '0')
		switch {
		case c == '.' && !point:
			point = true
			continue
		case digit > 9:
			return 0, ErrSyntax
		case !point:
			whole = min(whole*10+digit, Max/One+1)
		case weight > 1:
			weight /= 10
			fraction += digit * weight
		case digit != 0:
			err = ErrPrecision
		}
		digits++
	}
	value := whole*One + fraction
	switch {
	case digits == 0:
		return 0, ErrSyntax
	case value > Max:
		return 0, ErrRange
	case err != nil:
		return 0, err
	case negative:
		return -int64(value), nil
	}
	return int64(value), nil
}

// Append writes v in its shortest form: no exponent and no trailing zeros.
func Append(dst []byte, v int64) []byte {
	magnitude := uint64(v)
	if v < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	dst = strconv.AppendUint(dst, magnitude/One, 10)
	fraction := magnitude % One
	if fraction != 0 {
		dst = append(dst, '.')
	}
	for fraction != 0 {
		fraction *= 10
		dst = append(dst, byte('0'+fraction/One))
		fraction %= One
	}
	return dst
}

// Format is Append for messages to people.
func Format(v int64) string { return string(Append(nil, v)) }
