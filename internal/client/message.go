package client

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fixvenue/spec/fix"
)

// message is a FIX message's fields, in order.
type message []field

type field struct {
	tag   int
	value string
}

func parseMessage(raw []byte) message {
	var m message
	for tag, value := range fix.Fields(raw) {
		m = append(m, field{tag, string(value)})
	}
	return m
}

// encode leaves out empty fields, which FIX forbids.
func (m message) encode(dialect fix.Dialect) []byte {
	var body []byte
	for _, f := range m {
		if f.value != "" {
			body = fmt.Appendf(body, "%d=%s\x01", f.tag, f.value)
		}
	}
	return fix.Build(dialect.BeginString(), body)
}

func (m message) get(tag int) string {
	for _, f := range m {
		if f.tag == tag {
			return f.value
		}
	}
	return ""
}

func (m message) msgType() string { return m.get(tagMsgType) }

// isReport reports whether the message is for the trader, and not only for the session's upkeep.
func (m message) isReport() bool {
	return !slices.Contains([]string{msgHeartbeat, msgTestRequest, msgResendRequest, msgSequenceReset, msgLogout, msgLogon}, m.msgType())
}

// isStatus reports whether the message is an ExecutionReport that answers an OrderStatusRequest, in any dialect.
func (m message) isStatus() bool { return m.get(tagExecType) == "I" || m.get(tagExecTransType) == "3" }

func (m message) reason() string {
	if text := m.get(tagText); text != "" {
		return strconv.Quote(text)
	}
	return "it gave no reason"
}

var (
	envelopeTags = []int{tagBeginString, tagBodyLength, tagMsgType, tagMsgSeqNum, tagSenderCompID, tagTargetCompID,
		tagSendingTime, tagApplVerID, tagCheckSum}
	// leadingTags say what happened to which order, so they go where the eye starts.
	leadingTags = []int{tagExecType, tagOrdStatus, tagSide, tagOrderQty, tagSymbol, tagPrice, tagStopPx, tagLastQty, tagLastPx,
		tagCumQty, tagLeavesQty, tagText, tagClOrdID, tagOrigClOrdID, tagOrderID}
)

// String is safe for a terminal, with names in place of numbers. It is one line, unless the message is a list.
func (m message) String() string {
	switch {
	case m.msgType() == msgSnapshot:
		return m.ladder()
	case m.msgType() == msgIncrement:
		return m.updates()
	case m.get(tagSecurityReqID) != "" && m.get(tagSymbol) != "":
		return m.instruments()
	}
	words := []string{field{tagMsgType, m.msgType()}.shown()}
	// The older dialects have no ExecType for these.
	if execType := m.get(tagExecType); execType == "L" || execType == "D" && m.get(tagStopPx) != "" {
		words = append(words, "TRIGGERED")
	} else if execType == "H" || m.get(tagExecTransType) == "1" {
		words = append(words, "BUSTED")
	}
	for _, tag := range leadingTags {
		if value := m.get(tag); value != "" {
			words = append(words, field{tag, value}.String())
		}
	}
	for _, f := range m {
		if !slices.Contains(envelopeTags, f.tag) && !slices.Contains(leadingTags, f.tag) {
			words = append(words, f.String())
		}
	}
	return strings.Join(words, " ")
}

func (f field) String() string {
	return cmp.Or(fix.TagName(f.tag), strconv.Itoa(f.tag)) + "=" + f.shown()
}

func (f field) shown() string {
	text := cmp.Or(fix.ValueName(f.tag, []byte(f.value)), f.value)
	if quoted := strconv.Quote(text); quoted != `"`+text+`"` || strings.Contains(text, " ") {
		return quoted
	}
	return text
}
