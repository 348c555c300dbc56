// Package fix is what the venue says and understands on the wire: framing, requests in and reports out, in three
// dialects. It does no I/O, and no input makes it panic.
package fix

// Dialect is a version of FIX.
type Dialect uint8

// The dialects, oldest first.
const (
	FIX42 Dialect = iota + 1
	FIX44
	FIX50SP2
)

// Dialects lists every dialect.
var Dialects = []Dialect{FIX42, FIX44, FIX50SP2}

// String is the name used in the configuration file.
func (d Dialect) String() string {
	return [...]string{FIX42: "FIX.4.2", FIX44: "FIX.4.4", FIX50SP2: "FIX.5.0SP2"}[d]
}

// BeginString is the value of tag 8.
func (d Dialect) BeginString() string {
	if d == FIX50SP2 {
		return "FIXT.1.1"
	}
	return d.String()
}

// Precision is the number of decimals of a second in an outgoing timestamp: 0, 3, 6 or 9.
type Precision uint8

// The precisions.
const (
	Seconds Precision = 0
	Millis  Precision = 3
	Micros  Precision = 6
	Nanos   Precision = 9
)

// DialectSet is the dialects in which a field or a value is defined.
type DialectSet uint8

const (
	only42  DialectSet = 1 << FIX42
	only44  DialectSet = 1 << FIX44
	only50  DialectSet = 1 << FIX50SP2
	since44 DialectSet = only44 | only50
	always  DialectSet = only42 | since44
)

// Has reports whether d is in the set.
func (s DialectSet) Has(d Dialect) bool { return s>>d&1 != 0 }

// DialectOf goes by a BeginString alone, and takes one that it does not know for FIX 4.4.
func DialectOf(beginString []byte) Dialect {
	for _, d := range Dialects {
		if string(beginString) == d.BeginString() {
			return d
		}
	}
	return FIX44
}
