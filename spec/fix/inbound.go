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
	Groups   map[int][]int      // of an outbound message: the fields of an entry, in order, by the tag that counts them
	Only     map[int]DialectSet // of an outbound message: the fields that it lacks in some dialect that has them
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
	{MsgType: "3", Name: "Reject", In: always, Admin: true},
	{MsgType: "4", Name: "SequenceReset", In: always, Admin: true, Required: []int{tagNewSeqNo}, Optional: []int{tagGapFillFlag}},
	{MsgType: "5", Name: "Logout", In: always, Admin: true},
	{
		MsgType: "A", Name: "Logon", In: always, Admin: true,
		Required: []int{tagEncryptMethod, tagHeartBtInt},
		Optional: []int{tagResetSeqNumFlag, tagPassword, tagRawData, tagNextExpectedMsgSeqNum, tagDefaultApplVerID},
	},
	{
		MsgType: "D", Name: "NewOrderSingle", In: always, Kind: book.NewOrder,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat(termTags, attachedTags),
	},
	{
		MsgType: "F", Name: "OrderCancelRequest", In: always, Kind: book.Cancel,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, attachedTags),
	},
	{
		MsgType: "G", Name: "OrderCancelReplaceRequest", In: always, Kind: book.Replace,
		Required: []int{tagClOrdID, tagSymbol, tagSide, tagOrdType, tagTransactTime},
		Optional: slices.Concat([]int{tagOrigClOrdID, tagOrderID}, termTags, attachedTags),
	},
	{
		MsgType: "H", Name: "OrderStatusRequest", In: always, Kind: book.Status,
		Required: []int{tagSymbol, tagSide},
		Optional: slices.Concat([]int{tagClOrdID, tagOrderID, tagOrdStatusReqID}, attachedTags),
	},
	{
		MsgType: "q", Name: "OrderMassCancelRequest", In: since44, Kind: book.MassCancel,
		Required: []int{tagClOrdID, tagMassCancelRequestType, tagTransactTime},
		Optional: []int{tagSymbol, tagSide, tagNoPartyIDs, tagNoTargetPartyIDs},
	},
	{
		MsgType: msgMassStatus, Name: "OrderMassStatusRequest", In: since44, Kind: book.MassStatus,
		Required: []int{tagMassStatusReqID, tagMassStatusReqType},
		Optional: []int{tagSymbol, tagSide, tagAccount, tagNoPartyIDs},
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
	},
	{
		MsgType: "c", Name: "SecurityDefinitionRequest", In: always, Query: DefinitionQuery,
		Required: []int{tagSecurityReqID, tagSecurityRequestType},
		Optional: []int{tagSymbol, tagSubscriptionRequestType},
	},
	{
		MsgType: "e", Name: "SecurityStatusRequest", In: always, Query: SecurityStatusQuery,
		Required: []int{tagSecurityStatusReqID, tagSymbol, tagSubscriptionRequestType},
	},
	{
		MsgType: "g", Name: "TradingSessionStatusRequest", In: always, Query: SessionStatusQuery,
		Required: []int{tagTradSesReqID, tagSubscriptionRequestType},
	},
	{MsgType: "j", Name: "BusinessMessageReject", In: always},
}

var (
	termTags     = append([]int{tagOrderQty, tagPrice, tagTimeInForce}, instructionTags()...)
	attachedTags = []int{
		tagAccount, tagNoPartyIDs, tagNoAllocs, tagNoTradingSessions, tagNoSecurityAltID, tagNoStipulations, tagNoUnderlyings,
	}
)
