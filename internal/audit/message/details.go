package message

import (
	"bytes"
	"strconv"

	"fixvenue/internal/audit/sheet"
	"fixvenue/spec/fix"
)

// summary is the first value of each tag that has a column.
type summary [len(summaryTags) + 1][]byte

var summaryTags = [...]int{
	MsgSeqNum, MsgType, SenderCompID, TargetCompID,
	ClOrdID, OrigClOrdID, OrderID, Symbol, Side, OrderQty, Price, ExecType, OrdStatus, LastQty, LastPx, Text,
}

// summaryColumns name the tags from ClOrdID on.
var summaryColumns = []string{
	"cl_ord_id", "orig_cl_ord_id", "order_id", "symbol", "side", "order_qty", "price", "exec_type", "ord_status", "last_qty", "last_px", "text",
}

// slots says where each tag is in a summary. Slot zero takes the rest.
var slots = func() (table [256]uint8) {
	for i, tag := range summaryTags {
		table[tag] = uint8(i + 1)
	}
	return table
}()

func (s *summary) note(tag int, value []byte) {
	if tag < len(slots) && s[slots[tag]] == nil {
		s[slots[tag]] = value
	}
}

func (s *summary) get(tag int) []byte { return s[slots[tag]] }

// Details returns a message's fields by name, less its envelope, as text that is safe on a terminal.
func (m *Message) Details() string { return string(m.appendDetails(nil, &summary{})) }

func (m *Message) appendDetails(dst []byte, s *summary) []byte {
	if m.Note != "" {
		dst = append(append(append(dst, '['), m.Note...), "] "...)
	}
	// The other columns say who the sender is, unless something is amiss.
	whole := m.Note != "" && m.Note != Resent
	for tag, value := range fix.Fields(m.Raw) {
		s.note(tag, value)
		switch tag {
		case BeginString, BodyLength, CheckSum, MsgSeqNum, MsgType, SenderCompID, TargetCompID, SendingTime:
			if !whole {
				continue
			}
		}
		d := define(tag)
		if dst = append(dst, d.label...); d.label == "" && tag != 0 {
			dst = append(strconv.AppendInt(dst, int64(tag), 10), '=')
		}
		if meaning := d.meaning(value); meaning != "" {
			dst = append(dst, meaning...)
		} else {
			dst = sheet.AppendWord(dst, value)
		}
		dst = append(dst, ' ')
	}
	return bytes.TrimSuffix(dst, []byte(" "))
}

// appendFields appends Fields as JSON.
func (m *Message) appendFields(dst []byte, s *summary) []byte {
	dst = append(dst, '[')
	for tag, value := range fix.Fields(m.Raw) {
		s.note(tag, value)
		d := define(tag)
		if dst = append(dst, d.jsonHead...); d.jsonHead == "" {
			dst = append(strconv.AppendInt(append(dst, `{"tag":`...), int64(tag), 10), `,"value":`...)
		}
		dst = sheet.AppendJSON(dst, value)
		if meaning := d.meaning(value); meaning != "" {
			dst = append(append(append(dst, `,"meaning":"`...), meaning...), '"')
		}
		dst = append(dst, "},"...)
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']')
}

// appendPiped appends a message with "|" for each delimiter, and `\x7c` for a "|" of its own.
func appendPiped(dst, raw []byte) []byte {
	if bytes.IndexByte(raw, '|') >= 0 {
		raw = bytes.ReplaceAll(raw, []byte("|"), []byte(`\x7c`))
	}
	dst = append(dst, raw...)
	piped := dst[len(dst)-len(raw):]
	for i, c := range piped {
		piped[i] = pipes[c]
	}
	return dst
}

var pipes = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
	}
	table[1] = '|'
	return table
}()

// Piped returns the message with "|" for each delimiter.
func (m *Message) Piped() string { return string(appendPiped(nil, m.Raw)) }
