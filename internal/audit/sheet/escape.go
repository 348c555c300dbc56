package sheet

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// The classes of byte that some format must look at.
const (
	unprintable = 1 << iota // or not ASCII
	csvSpecial
	jsonSpecial
	wordBreak
)

var classes = func() (table [256]uint8) {
	for c := range table {
		if c < ' ' || c > '~' {
			table[c] = unprintable
		}
	}
	table['"'], table['\\'], table[' '] = csvSpecial|jsonSpecial|wordBreak, jsonSpecial, wordBreak
	table[','], table[';'] = csvSpecial, csvSpecial
	return table
}()

func classOf(text []byte) (class uint8) {
	for _, c := range text {
		class |= classes[c]
	}
	return class
}

// visible leaves out control characters, direction overrides, and whatever else shows as nothing or as a plain space.
func visible(r rune, size int) bool { return unicode.IsPrint(r) && (r != utf8.RuneError || size > 1) }

// AppendText appends any bytes so that a terminal shows them and obeys none: what is not visible becomes \x1b or \u202e.
func AppendText(dst, text []byte) []byte {
	if classOf(text)&unprintable == 0 {
		return append(dst, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case visible(r, size):
			dst = append(dst, text[:size]...)
		case size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, text[0])
		default:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		}
		text = text[size:]
	}
	return dst
}

// Safe is AppendText for a sentence.
func Safe[T string | []byte](text T) string { return string(AppendText(nil, []byte(text))) }

// AppendWord is AppendText for a value among others. One with a space is quoted, so that it cannot pose as two.
func AppendWord(dst, text []byte) []byte {
	switch class := classOf(text); {
	case class&(unprintable|wordBreak) == 0:
		return append(dst, text...)
	case class&wordBreak == 0:
		return AppendText(dst, text)
	}
	return appendQuoted(dst, AppendText(nil, text))
}

func appendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for {
		before, after, found := bytes.Cut(text, []byte{'"'})
		if dst, text = append(append(dst, before...), '"'), after; !found {
			return dst
		}
		dst = append(dst, '"')
	}
}

// appendCSV appends a cell that a spreadsheet will not run: a formula gets an apostrophe before it.
func appendCSV(dst, text []byte) []byte {
	class := classOf(text)
	if class&unprintable != 0 {
		text = AppendText(nil, text)
	}
	if isFormula(text) {
		text = append([]byte{'\''}, text...)
	}
	if class&csvSpecial != 0 {
		return appendQuoted(dst, text)
	}
	return append(dst, text...)
}

func isFormula(text []byte) bool {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	if len(text) == 0 {
		return false
	}
	if text[0] == '-' {
		digits := bytes.Replace(text[1:], []byte("."), nil, 1)
		return len(digits) == 0 || len(bytes.Trim(digits, "0123456789")) > 0
	}
	return text[0] == '=' || text[0] == '+' || text[0] == '@'
}

// AppendJSON appends any bytes as a JSON string. A byte that is not UTF-8 becomes U+FFFD. Unlike encoding/json, it
// allocates nothing, and escapes direction overrides.
func AppendJSON(dst, text []byte) []byte {
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(text); {
		if classes[text[i]]&(unprintable|jsonSpecial) == 0 {
			i++
			continue
		}
		dst = append(dst, text[start:i]...)
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case r == 1:
			dst = append(dst, `\u0001`...)
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case visible(r, size):
			dst = append(dst, text[i:i+size]...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				dst = fmt.Appendf(dst, `\u%04x`, unit)
			}
		}
		i += size
		start = i
	}
	return append(append(dst, text[start:]...), '"')
}
