package fix

import (
	"slices"
	"strings"

	"fixvenue/book"
)

func msgTypeValues() []Value {
	var values []Value
	for _, def := range slices.Concat(Inbound, Outbound) {
		if v := (Value{def.MsgType, def.Name, def.In}); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// isMsgType reports whether the dialect defines a message type, whether or not the venue takes it.
func isMsgType(msgType []byte, d Dialect) bool {
	const (
		letters42 = "0123456789ABCDEFGHJKLMNPQRSTVWXYZabcdefghijklm"
		letters44 = letters42 + "nopqrstuvwxyz"
	)
	defined := [...]struct{ letters, lastPair string }{
		FIX42: {letters42, ""}, FIX44: {letters44, "BH"}, FIX50SP2: {letters44, "CG"},
	}[d]
	switch {
	case msgType[0] == 'U': // FIX leaves these to be defined between the parties
		return true
	case len(msgType) == 1:
		return strings.IndexByte(defined.letters, msgType[0]) >= 0
	}
	return len(msgType) == 2 && 'A' <= msgType[1] && msgType[1] <= 'Z' &&
		"AA" <= string(msgType) && string(msgType) <= defined.lastPair
}

// refIDTags name the requests that members most often send unbidden: ClOrdID, ListID, QuoteID, QuoteReqID,
// SecurityReqID and TradeRequestID.
var refIDTags = []int{11, 66, 117, 131, 320, 568}

// rejectUnsupported refuses a valid message of a type that the venue does not take.
func (m *Message) rejectUnsupported() {
	if m.Reject != nil {
		return
	}
	m.Reject = &Reject{Business: true, Reason: UnsupportedMessageType, Text: "the venue does not take this MsgType (35)"}
	for tag, value := range Fields(m.Raw) {
		if slices.Contains(refIDTags, tag) && len(value) <= book.MaxIDLength {
			m.Reject.RefID = string(value)
			return
		}
	}
}
