package fix

import "bytes"

// DialectOf returns the dialect that a message's BeginString names. If it names none, the dialect is FIX44.
func DialectOf(message []byte) (_ Dialect, known bool) {
	first, _, _ := bytes.Cut(message, []byte{1})
	for _, d := range Dialects {
		if string(first) == "8="+d.BeginString() {
			return d, true
		}
	}
	return FIX44, false
}

// Get returns the first value of a tag in a message, or nil.
func Get(message []byte, tag int) []byte {
	for t, value := range Fields(message) {
		if t == tag {
			return value
		}
	}
	return nil
}
