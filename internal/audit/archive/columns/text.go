package columns

import (
	"slices"
	"time"
)

const maxDigits = 18

// serial stores text as the number that it ends in, and a word: the rest, and how many digits there were.
func (p *Packer) serial(b *branchOut, text []byte) {
	var scratch [80]byte
	stem := len(text)
	for stem > 0 && text[stem-1]-'0' <= 9 && len(text)-stem < maxDigits {
		stem--
	}
	if p.word(b, append(append(scratch[:0], text[:stem]...), byte(len(text)-stem))); stem < len(text) {
		value, _ := digitsOf(text[stem:])
		p.number(b, value)
	}
}

func (u *unpacker) appendSerial(dst []byte, b *branchIn) []byte {
	word, _ := u.word(b)
	dst, digits := bounded(append(dst, word[:len(word)-1]...)), int(word[len(word)-1])
	if digits == 0 {
		return dst
	}
	return appendDigits(dst, u.number(b), digits)
}

func digitsOf(text []byte) (value int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		value = 10*value + int64(c-'0')
	}
	return value, true
}

func appendDigits(dst []byte, value int64, digits int) []byte {
	start := len(dst)
	dst = slices.Grow(dst, digits)[:start+digits]
	for i, rest := len(dst)-1, uint64(value); i >= start; i, rest = i-1, rest/10 {
		dst[i] = '0' + byte(rest%10)
	}
	return dst
}

// stamper turns FIX timestamps into seconds and back, and remembers the last.
type stamper struct {
	second int64
	text   []byte
}

const secondsLayout = "20060102-15:04:05"

func (s *stamper) format(second int64) []byte {
	if second != s.second || s.text == nil {
		s.second, s.text = second, time.Unix(second, 0).UTC().AppendFormat(s.text[:0], secondsLayout)
	}
	return s.text
}

func (s *stamper) parse(text []byte) (second int64, ok bool) {
	if string(text) == string(s.text) {
		return s.second, true
	}
	t, err := time.Parse(secondsLayout, string(text))
	return t.Unix(), err == nil && t.Year() >= 1970 && t.Year() < 2200 && string(s.format(t.Unix())) == string(text)
}

// perSecond is how many of a timestamp's units make a second, by its decimals.
var perSecond = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// stamp stores a timestamp as its number of decimals, and how far it is before its entry's time.
func (p *Packer) stamp(b *branchOut, text []byte) {
	const whole = len(secondsLayout)
	decimals := max(0, len(text)-whole-1)
	if len(text) != whole && (decimals == 0 || decimals >= len(perSecond) || text[whole] != '.') {
		p.asItIs(b, text)
		return
	}
	second, ok := b.column.stamps.parse(text[:whole])
	fraction, digits := digitsOf(text[len(text)-decimals:])
	if !ok || !digits {
		p.asItIs(b, text)
		return
	}
	p.word(b, []byte{'0' + byte(decimals)})
	units := perSecond[decimals]
	p.number(b.at(1+decimals, p.open), p.clock/(1e9/units)-(second*units+fraction))
}

func (u *unpacker) appendStamp(dst []byte, b *branchIn) []byte {
	word, _ := u.word(b)
	if string(word) == opaque {
		return u.appendWord(dst, b.at(0, u.open))
	}
	decimals := int(word[0] - '0')
	units := perSecond[decimals]
	at := u.clock/perSecond[9-decimals] - u.number(b.at(1+decimals, u.open))
	if dst = append(dst, b.column.stamps.format(at/units)...); decimals == 0 {
		return dst
	}
	return appendDigits(append(dst, '.'), at%units, decimals)
}
