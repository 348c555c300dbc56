package fix

import "strconv"

// Field is a row of the Dictionary.
type Field struct {
	Tag    int
	Name   string
	Type   Type
	In     DialectSet // where it is standard; the decoder takes it in any dialect
	Max    int        // the longest String or the largest Int taken; zero for no bound of its own
	Values []Value
}

// Value is one of a field's enumerated values.
type Value struct {
	Code string
	Name string
	In   DialectSet
}

// Type is the format of a field's value.
type Type uint8

// The formats.
const (
	String    Type = iota
	Data           // any bytes, counted by the field before it
	Char           // one byte
	Bool           // Y or N
	Int            // not negative, and at most 18 digits
	Decimal        // no exponent
	Timestamp      // UTC, with 0, 3, 6 or 9 decimals
	Date           // YYYYMMDD
	TimeOfDay      // UTC; only written
)

// tagLimit is above every tag in the tables, which are arrays because they are read once for each field on the wire.
const tagLimit = 3000

var fieldByTag = func() (index [tagLimit]*Field) {
	for i := range Dictionary {
		index[Dictionary[i].Tag] = &Dictionary[i]
	}
	return index
}()

// FieldOf finds a tag's row of the Dictionary, or nil.
func FieldOf(tag int) *Field {
	if uint(tag) >= tagLimit {
		return nil
	}
	return fieldByTag[tag]
}

// TagName is the standard name of a tag that the venue reads or writes, or "".
func TagName(tag int) string {
	if f := FieldOf(tag); f != nil {
		return f.Name
	}
	return ""
}

// ValueName is the name of an enumerated value that the venue reads or writes, or "".
func ValueName(tag int, value []byte) string {
	if TagName(tag) == "" {
		return ""
	}
	for _, v := range fieldByTag[tag].Values {
		if v.Code == string(value) {
			return v.Name
		}
	}
	return ""
}

// describe names a tag to a member: "Price (44)".
func describe(tag int) string {
	if name := TagName(tag); name != "" {
		return name + " (" + strconv.Itoa(tag) + ")"
	}
	return "tag " + strconv.Itoa(tag)
}

// charSet holds the dialects in which each byte is a value of a Char field.
type charSet [256]DialectSet

// newCharSet admits every byte if there are no values to go by.
func newCharSet(values []Value) *charSet {
	var set charSet
	if values == nil {
		for c := range set {
			set[c] = always
		}
	}
	for _, v := range values {
		set[v.Code[0]] = v.In
	}
	return &set
}
