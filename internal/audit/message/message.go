// Package message names, filters and prints FIX messages for people, whether they come from the journal or from a
// member's own log. It takes any bytes.
package message

import (
	"fmt"
	"strings"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

// Message is one FIX message, or bytes that failed to be one, with its secrets masked.
type Message struct {
	// Time is on the gateway's clock: when it read the message from the socket, or encoded it for sending.
	// In a member's log it is the message's SendingTime, or zero.
	Time      book.Time
	Session   []byte
	Firm      string
	Direction Direction
	Note      string // what is unusual about it
	Raw       []byte

	Line   int    // in a member's log
	Prefix []byte // what that line has before the message
}

// Direction is as the venue sees it.
type Direction string

// The directions.
const (
	In  Direction = "in"
	Out Direction = "out"
)

// ParseDirection reads a direction, or "" for both.
func ParseDirection(text string) (Direction, error) {
	switch strings.ToLower(text) {
	case "", "both":
		return "", nil
	case "in", "inbound", "incoming", "received":
		return In, nil
	case "out", "outbound", "outgoing", "sent":
		return Out, nil
	}
	return "", fmt.Errorf("%q is not a direction; write in (to the venue) or out (from it)", text)
}

// The notes on the journal's messages.
const (
	Garbled  = "garbled"
	Resent   = "resent"
	Stranger = "refused connection" // anybody may have written its SenderCompID
)

// Field is a decoded field. What has no valid tag has tag zero.
type Field struct {
	Tag     int    `json:"tag"`
	Name    string `json:"name,omitempty"`
	Value   string `json:"value"`
	Meaning string `json:"meaning,omitempty"`
}

// Fields decodes a message.
func Fields(raw []byte) (fields []Field) {
	for tag, value := range fix.Fields(raw) {
		d := define(tag)
		fields = append(fields, Field{tag, d.name, string(value), d.meaning(value)})
	}
	return fields
}

// Get returns the first value of a tag, or "".
func (m *Message) Get(tag int) string { return string(fix.Get(m.Raw, tag)) }

// Number returns the first value of a tag as a number, or zero.
func (m *Message) Number(tag int) uint64 { return number(fix.Get(m.Raw, tag)) }

// Type returns the name of the message's type, or else its code.
func (m *Message) Type() string { return Meaning(MsgType, fix.Get(m.Raw, MsgType)) }

// Clone returns a copy that shares no memory with m.
func (m *Message) Clone() Message {
	c := *m
	c.Session, c.Raw, c.Prefix = []byte(string(m.Session)), []byte(string(m.Raw)), []byte(string(m.Prefix))
	return c
}

func number(digits []byte) (n uint64) {
	for i, c := range digits {
		if c-'0' > 9 || i == 18 {
			return 0
		}
		n = n*10 + uint64(c-'0')
	}
	return n
}
