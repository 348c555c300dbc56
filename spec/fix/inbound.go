package fix

import (
	"slices"

	"fixvenue/book"
)

// MessageDef is a message with the body fields that the venue reads or writes. Other fields are ignored.
type MessageDef struct {
	MsgType  string
	Name     string
	In       DialectSet
	Admin    bool
	Kind     book.CommandKind // zero if it is not a request
	Query    QueryKind        // zero if it is not a query
	Required []int
	Optional []int
	Ignored  []int              // of an inbound message: what members commonly add
	Groups   map[int][]int      // of an outbound message: the fields of an entry, in order, by the tag that counts them
	Only     map[int]DialectSet // the dialects of the fields that the message has in fewer or more than the Dictionary says
}

// msgMassStatus is the one MsgType taken that is longer than a byte.
const msgMassStatus = "AF"

// Header is the header and trailer fields that are read in every message.
var Header = MessageDef{
	Required: []int{tagBeginString, tagBodyLength, tagMsgType, tagCheckSum, tagMsgSeqNum, tagSenderCompID,
		tagTargetCompID, tagSendingTime},
	Optional: append([]int{tagPossDupFlag, tagOrigSendingTime, tagPossResend, tagApplVerID}, routingTags()...),
}

// Inbound lists the messages that the venue takes.
var Inbound = []MessageDef{
	{MsgType: "0", Name: "Heartbeat", In: always, Admin: true, Optional: []int{tagTestReqID}},
	{MsgType: "1", Name: "TestRequest", In: always, Admin: true, Required: []int{tagTestReqID}},
	{MsgType: "2", Name: "ResendRequest", In: always, Admin: true, Required: []int{tagBeginSeqNo, tagEndSeqNo}},
	{MsgType: "3", Name: "Reject", In: always, Admin: true, Ignored: append([]int{45, 371, 372, 373}, ignoredText...)},
	{MsgType: "4", Name: "SequenceReset", In: always, Admin: true, Required: []int{tagNewSeqNo}, Optional: []int{tagGapFillFlag}},
	{MsgType: "5", Name: "Logout", In: always, Admin: true, Ignored: append([]int{1409}, ignoredText...)},
	{
		MsgType: "A", Name: "Logon", In: always, Admin: true,
		Required: []int{tagEncryptMethod, tagHeartBtInt},
		Optional: []int{tagResetSeqNumFlag, tagPassword, tagRawData, tagNextExpectedMsgSeqNum, tagDefaultApplVerID},
		Ignored:  []int{95, 383, 464, 553, tagNewPassword},
		Only:     map[int]DialectSet{553: always, tagPassword: always, tagNextExpectedMsgSeqNum: always},
	},
	{
		MsgType: "D", Name: "NewOrderSingle", In: always, Kind: book.NewOrder,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat(termTags, attachedTags),
		Ignored:  orderExtras,
	},
	{
		MsgType: "F", Name: "OrderCancelRequest", In: always, Kind: book.Cancel,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, attachedTags),
		Ignored:  append([]int{tagOrderQty, tagCashOrderQty, tagRule80A, tagOrderCapacity}, orderExtras...),
	},
	{
		MsgType: "G", Name: "OrderCancelReplaceRequest", In: always, Kind: book.Replace,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, termTags, attachedTags),
		Ignored:  orderExtras,
	},
	{
		MsgType: "H", Name: "OrderStatusRequest", In: always, Kind: book.Status,
		Required: []int{tagSymbol, tagSide},
		Optional: slices.Concat([]int{tagClOrdID, tagOrderID, tagOrdStatusReqID}, attachedTags),
		Ignored:  orderExtras,
	},
	{
		MsgType: "q", Name: "OrderMassCancelRequest", In: since44, Kind: book.MassCancel,
		Required: []int{tagClOrdID, tagMassCancelRequestType, tagTransactTime},
		Optional: []int{tagSymbol, tagSide, tagNoPartyIDs, tagNoTargetPartyIDs},
		Ignored:  append([]int{526}, queryExtras...),
	},
	{
		MsgType: msgMassStatus, Name: "OrderMassStatusRequest", In: since44, Kind: book.MassStatus,
		Required: []int{tagMassStatusReqID, tagMassStatusReqType},
		Optional: []int{tagSymbol, tagSide, tagAccount, tagNoPartyIDs},
		Ignored:  append([]int{660}, queryExtras...),
	},
	{
		MsgType: "V", Name: "MarketDataRequest", In: always, Query: MarketDataQuery,
		Required: []int{tagMDReqID, tagSubscriptionRequestType},
		Optional: []int{tagMarketDepth, tagMDUpdateType, tagAggregatedBook, tagNoMDEntryTypes, tagNoRelatedSym},
	},
	{
		MsgType: "x", Name: "SecurityListRequest", In: since44, Query: ListQuery,
		Required: []int{tagSecurityReqID, tagSecurityListRequestType},
		Optional: []int{tagSymbol, tagSubscriptionRequestType},
		Ignored:  queryExtras,
	},
	{
		MsgType: "c", Name: "SecurityDefinitionRequest", In: always, Query: DefinitionQuery,
		Required: []int{tagSecurityReqID, tagSecurityRequestType},
		Optional: []int{tagSymbol, tagSubscriptionRequestType},
		Ignored:  queryExtras,
	},
	{
		MsgType: "e", Name: "SecurityStatusRequest", In: always, Query: SecurityStatusQuery,
		Required: []int{tagSecurityStatusReqID, tagSymbol, tagSubscriptionRequestType},
		Ignored:  queryExtras,
	},
	{
		MsgType: "g", Name: "TradingSessionStatusRequest", In: always, Query: SessionStatusQuery,
		Required: []int{tagTradSesReqID, tagSubscriptionRequestType},
		Ignored:  []int{tagTradingSessionID, 625},
	},
	{MsgType: "j", Name: "BusinessMessageReject", In: always, Ignored: append([]int{45, 372, 379, 380}, ignoredText...)},
}

var (
	orderExtras  = slices.Concat(ignoredInOrders, ignoredInstrument, ignoredText)
	queryExtras  = slices.Concat([]int{tagTradingSessionID, 625}, ignoredInstrument, ignoredText)
	termTags     = append([]int{tagOrderQty, tagPrice, tagTimeInForce, tagRule80A, tagOrderCapacity}, instructionTags()...)
	attachedTags = []int{
		tagAccount, tagNoPartyIDs, tagNoAllocs, tagNoTradingSessions, tagNoSecurityAltID, tagNoStipulations, tagNoUnderlyings,
	}
)
