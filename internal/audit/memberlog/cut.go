package memberlog

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"fixvenue/spec/fix"
)

// A log may spell the delimiter in any way: SOH, "|", "^A", "<SOH>", " | ". It is whatever comes between a
// message's version and "9=".
var (
	opening   = []byte("8=FIX")
	fieldForm = regexp.MustCompile(`(^|\W|\^A|[0xu]01)[1-9]\d{0,4}=|8=FIX`)
	soh       = []byte{1}
)

const maxDelimiter = 8

// findStart returns where the next message begins, and its delimiter. With none, it returns where it stopped
// looking: at limit or, if so asked, at the end of the line.
func findStart(text []byte, limit int, inLine bool) (int, []byte) {
	limit = min(limit, len(text))
	for i, c := range text[:limit] {
		if inLine && isBreak(c) {
			return i, nil
		}
		if c == '8' && bytes.HasPrefix(text[i:], opening) {
			if delimiter := delimiterOf(text[i+len(opening):]); delimiter != nil {
				return i, delimiter
			}
		}
	}
	return limit, nil
}

func delimiterOf(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("T"))
	if len(text) < 4 || text[0] != '.' || text[2] != '.' {
		return nil
	}
	text = bytes.TrimPrefix(text[4:], []byte("SP2"))
	if n := bytes.Index(text[:min(len(text), maxDelimiter+2)], []byte("9=")); n > 0 {
		return text[:n]
	}
	return nil
}

func hasFields(text []byte) bool { return fieldForm.Match(text) }

// cutter finds where messages end, and restores them to what was on the wire.
type cutter struct{ raw, joined []byte }

// cut returns the message that text begins with, how much of text it takes up, and what is wrong with it.
func (c *cutter) cut(text, delimiter []byte) (raw []byte, size int, fault string) {
	if first, _ := fix.Split(text); delimiter[0] == 1 && len(first) < len(text) && check(first) == nil {
		return first, len(first), ""
	}
	next, _ := findStart(text[1:], len(text), false)
	text = text[:1+next]
	lineEnd := slices.IndexFunc(text, isBreak)
	if lineEnd < 0 || isBreak(delimiter[0]) {
		lineEnd = len(text)
	}
	size = trailerEnd(text, delimiter)
	if size > 0 {
		if raw = c.restore(text[:size], delimiter); check(raw) == nil {
			return raw, size, ""
		}
	}
	if lineEnd < len(text) && (size == 0 || size > lineEnd) {
		if raw, size := c.unwrap(text, delimiter); raw != nil {
			return raw, size, ""
		}
	}
	if size == 0 || size > lineEnd {
		return c.restore(text[:lineEnd], delimiter), lineEnd, "cut short, with no CheckSum"
	}
	switch raw = c.restore(text[:size], delimiter); {
	case errors.Is(check(raw), fix.ErrCheckSum):
		return raw, size, "wrong CheckSum"
	case len(raw) > fix.MaxMessage:
		return raw, size, "larger than 64 KiB"
	}
	return raw, size, "wrong BodyLength"
}

// unwrap joins a message that a mailer or a terminal has broken into lines. BodyLength and CheckSum vouch for the result.
func (c *cutter) unwrap(text, delimiter []byte) (raw []byte, size int) {
	c.joined = slices.DeleteFunc(append(c.joined[:0], text...), isBreak)
	end := trailerEnd(c.joined, delimiter)
	if raw = c.restore(c.joined[:end], delimiter); end == 0 || check(raw) != nil {
		return nil, 0
	}
	for ; end > 0; size++ {
		if !isBreak(text[size]) {
			end--
		}
	}
	return raw, size
}

// trailerEnd returns the end of the first CheckSum, whose own delimiter may have been trimmed, or zero.
func trailerEnd(text, delimiter []byte) int {
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte("10="))
		if i < 0 {
			return 0
		}
		field := at + i
		at = field + len("10=")
		if end := at + 3; end <= len(text) && bytes.HasSuffix(text[:field], delimiter) && !slices.ContainsFunc(text[at:end], isBreak) {
			if bytes.HasPrefix(text[end:], delimiter) {
				end += len(delimiter)
			}
			return end
		}
	}
}

// restore puts SOH for each delimiter. One that has no field after it is part of a value, as in Text "a|b".
func (c *cutter) restore(text, delimiter []byte) []byte {
	c.raw = c.raw[:0]
	for len(text) > 0 {
		var value []byte
		value, text, _ = bytes.Cut(text, delimiter)
		c.raw = append(c.raw, value...)
		if digits := slices.IndexFunc(text, func(c byte) bool { return !isDigit(c) }); len(text) == 0 || digits > 0 && text[digits] == '=' {
			c.raw = append(c.raw, soh...)
		} else {
			c.raw = append(c.raw, delimiter...)
		}
	}
	return c.raw
}

func check(raw []byte) error {
	n, err := fix.Frame(raw)
	if err == nil && (n == 0 || n != len(raw)) {
		return fix.ErrBodyLength
	}
	return err
}
