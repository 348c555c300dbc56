package fix

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"fixvenue/spec/decimal"
)

// rule is what the decoder asks of a field's value: the field's row of the Dictionary, made quick to apply.
type rule struct {
	tag    int
	format Type
	max    int64
	chars  *charSet
}

// These stand for decimals that are valid FIX but that the venue cannot hold.
const (
	tooPrecise = math.MinInt64
	tooLarge   = math.MaxInt64
)

func newRule(tag int) rule {
	f := fieldByTag[tag]
	r := rule{tag: tag, format: f.Type, max: math.MaxInt64}
	if f.Max != 0 {
		r.max = int64(f.Max)
	}
	if f.Type == Char {
		r.chars = newCharSet(f.Values)
	}
	return r
}

// check gives a value as a number, or records its fault.
func (m *Message) check(r *rule, value []byte) (number int64, ok bool) {
	switch r.format {
	case String, Data:
		ok = len(value) > 0 && int64(len(value)) <= r.max
	case Char:
		if len(value) == 1 {
			number, ok = int64(value[0]), r.chars[value[0]].Has(m.dialect)
		}
	case Bool:
		if string(value) == "Y" {
			return 1, true
		}
		ok = string(value) == "N"
	case Int:
		number, ok = parseInt(value)
		ok = ok && number <= r.max
	case Decimal:
		number, ok = parseDecimal(value)
	case Timestamp:
		ok = isTimestamp(value)
	case Date:
		ok = isDate(value)
	}
	if !ok && m.Reject == nil {
		reason, problem := r.explain(value, m.dialect)
		m.fault(reason, r.tag, problem)
	}
	return number, ok
}

func parseDecimal(value []byte) (number int64, ok bool) {
	number, err := decimal.Parse(value)
	switch {
	case err == nil:
		return number, true
	case errors.Is(err, decimal.ErrPrecision):
		return tooPrecise, true
	case errors.Is(err, decimal.ErrRange):
		return tooLarge, true
	}
	return 0, false
}

// explain says how a value breaks the rule.
func (r *rule) explain(value []byte, d Dialect) (reason int, problem string) {
	switch r.format {
	case Char:
		return ValueIncorrect, "has a value that " + d.String() + " does not define"
	case Bool:
		return IncorrectDataFormat, "is not Y or N"
	case Int:
		if digits := bytes.TrimPrefix(value, []byte("-")); len(digits) == 0 || digitsEnd(digits, 0) < len(digits) {
			return IncorrectDataFormat, "is not a whole number"
		}
		return ValueIncorrect, "is out of range"
	case Decimal:
		return IncorrectDataFormat, "is not a plain decimal number"
	case Timestamp:
		return IncorrectDataFormat, "is not YYYYMMDD-HH:MM:SS with 0, 3, 6 or 9 decimals"
	case Date:
		return IncorrectDataFormat, "is not YYYYMMDD"
	default:
		return ValueIncorrect, "is longer than " + strconv.FormatInt(r.max, 10) + " bytes"
	}
}

// digitsEnd is where the digits that start at text[i] end.
func digitsEnd(text []byte, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}
