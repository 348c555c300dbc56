package fix

import (
	"slices"

	"fixvenue/book"
)

// MessageDef is a message that the venue takes, with the body fields that it reads. Other fields are ignored.
type MessageDef struct {
	MsgType  string
	Name     string
	Admin    bool
	Kind     book.CommandKind // zero if it is not a request
	Required []int
	Optional []int
}

// Header is the header and trailer fields that are read in every message.
var Header = MessageDef{
	Required: []int{tagBeginString, tagBodyLength, tagMsgType, tagCheckSum, tagMsgSeqNum, tagSenderCompID,
		tagTargetCompID, tagSendingTime},
	Optional: append([]int{tagPossDupFlag, tagOrigSendingTime, tagPossResend, tagApplVerID}, routingTags()...),
}

// Inbound lists the messages that the venue takes.
var Inbound = []MessageDef{
	{MsgType: "0", Name: "Heartbeat", Admin: true, Optional: []int{tagTestReqID}},
	{MsgType: "1", Name: "TestRequest", Admin: true, Required: []int{tagTestReqID}},
	{MsgType: "2", Name: "ResendRequest", Admin: true, Required: []int{tagBeginSeqNo, tagEndSeqNo}},
	{MsgType: "3", Name: "Reject", Admin: true},
	{MsgType: "4", Name: "SequenceReset", Admin: true, Required: []int{tagNewSeqNo}, Optional: []int{tagGapFillFlag}},
	{MsgType: "5", Name: "Logout", Admin: true},
	{
		MsgType: "A", Name: "Logon", Admin: true,
		Required: []int{tagEncryptMethod, tagHeartBtInt},
		Optional: []int{tagResetSeqNumFlag, tagPassword, tagRawData, tagNextExpectedMsgSeqNum, tagDefaultApplVerID},
	},
	{
		MsgType: "D", Name: "NewOrderSingle", Kind: book.NewOrder,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat(termTags, attachedTags),
	},
	{
		MsgType: "F", Name: "OrderCancelRequest", Kind: book.Cancel,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, attachedTags),
	},
	{
		MsgType: "G", Name: "OrderCancelReplaceRequest", Kind: book.Replace,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, termTags, attachedTags),
	},
	{
		MsgType: "H", Name: "OrderStatusRequest", Kind: book.Status,
		Required: []int{tagSymbol, tagSide},
		Optional: slices.Concat([]int{tagClOrdID, tagOrderID, tagOrdStatusReqID}, attachedTags),
	},
	{MsgType: "j", Name: "BusinessMessageReject"},
}

var (
	termTags     = append([]int{tagOrderQty, tagPrice, tagTimeInForce}, instructionTags()...)
	attachedTags = append([]int{tagAccount}, groupCountTags()...)
)

// layout is a MessageDef made ready for the decoder: each field that is read has a slot for its value.
type layout struct {
	MessageDef
	slotOf [tagLimit]slot
	rules  [slots]rule

	required, instructions, groups, routing slotSet
}

// slot numbers the fields of a layout from 1.
type slot uint8

const (
	slots         = 64
	ignored  slot = 0
	repeated slot = slots // a member of a repeating group
)

type slotSet uint64

func (s slotSet) has(i slot) bool { return s>>(i%slots)&1 != 0 }

var (
	// headerOnly reads the messages that the venue does not take, in whose groups any tag may repeat.
	headerOnly = newLayout(MessageDef{})
	layouts    = func() (index [256]*layout) {
		for _, def := range Inbound {
			index[def.MsgType[0]] = newLayout(def)
		}
		return index
	}()
)

func layoutOf(msgType []byte) *layout {
	if len(msgType) != 1 || layouts[msgType[0]] == nil {
		return headerOnly
	}
	return layouts[msgType[0]]
}

func newLayout(def MessageDef) *layout {
	l := &layout{MessageDef: def}
	for i, tag := range slices.Concat(Header.Required, Header.Optional, def.Required, def.Optional) {
		l.slotOf[tag], l.rules[i+1] = slot(i+1), newRule(tag)
	}
	l.required = l.set(slices.Concat(Header.Required, def.Required))
	l.instructions, l.groups, l.routing = l.set(instructionTags()), l.set(groupCountTags()), l.set(routingTags())
	if l.groups != 0 {
		for _, tag := range groupMemberTags() {
			l.slotOf[tag] = repeated
		}
	}
	return l
}

func (l *layout) set(tags []int) (set slotSet) {
	for _, tag := range tags {
		set |= 1 << l.slotOf[tag]
	}
	return set &^ (1 << ignored)
}
