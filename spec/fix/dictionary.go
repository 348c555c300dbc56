package fix

import (
	"slices"

	"fixvenue/book"
)

const (
	// MaxHeartBtInt is a day, in seconds.
	MaxHeartBtInt = 24 * 60 * 60
	// maxEchoLength bounds the text that the session layer keeps or sends back.
	maxEchoLength = 256
	// extension marks a field from an extension pack, which is in no dialect's standard dictionary.
	extension DialectSet = 0
)

// Dictionary lists every field that the venue reads or writes, and those that it commonly ignores.
var Dictionary = slices.Concat(coreFields, massFields, queryFields, ignoredFields)

var coreFields = []Field{
	// Header and trailer.
	{Tag: 8, Name: "BeginString", Type: String, In: always},
	{Tag: 9, Name: "BodyLength", Type: Int, In: always},
	{Tag: 10, Name: "CheckSum", Type: String, In: always},
	{Tag: 34, Name: "MsgSeqNum", Type: Int, In: always},
	{Tag: 35, Name: "MsgType", Type: String, In: always, Values: msgTypeValues()},
	{Tag: 43, Name: "PossDupFlag", Type: Bool, In: always},
	{Tag: 49, Name: "SenderCompID", Type: String, In: always, Max: maxEchoLength},
	{Tag: 50, Name: "SenderSubID", Type: String, In: always},
	{Tag: 52, Name: "SendingTime", Type: Timestamp, In: always},
	{Tag: 56, Name: "TargetCompID", Type: String, In: always, Max: maxEchoLength},
	{Tag: 57, Name: "TargetSubID", Type: String, In: always},
	{Tag: 97, Name: "PossResend", Type: Bool, In: always},
	{Tag: 115, Name: "OnBehalfOfCompID", Type: String, In: always},
	{Tag: 116, Name: "OnBehalfOfSubID", Type: String, In: always},
	{Tag: 122, Name: "OrigSendingTime", Type: Timestamp, In: always},
	{Tag: 128, Name: "DeliverToCompID", Type: String, In: always},
	{Tag: 129, Name: "DeliverToSubID", Type: String, In: always},
	{Tag: 142, Name: "SenderLocationID", Type: String, In: always},
	{Tag: 143, Name: "TargetLocationID", Type: String, In: always},
	{Tag: 144, Name: "OnBehalfOfLocationID", Type: String, In: always},
	{Tag: 145, Name: "DeliverToLocationID", Type: String, In: always},
	{Tag: 1128, Name: "ApplVerID", Type: String, In: only50, Values: applVerIDs},

	// Session messages and rejects.
	{Tag: 7, Name: "BeginSeqNo", Type: Int, In: always},
	{Tag: 16, Name: "EndSeqNo", Type: Int, In: always},
	{Tag: 36, Name: "NewSeqNo", Type: Int, In: always},
	{Tag: 45, Name: "RefSeqNum", Type: Int, In: always},
	{Tag: 58, Name: "Text", Type: String, In: always},
	{Tag: 95, Name: "RawDataLength", Type: Int, In: always},
	{Tag: 96, Name: "RawData", Type: Data, In: always},
	{Tag: 98, Name: "EncryptMethod", Type: Int, In: always, Values: encryptMethods},
	{Tag: 108, Name: "HeartBtInt", Type: Int, In: always, Max: MaxHeartBtInt},
	{Tag: 112, Name: "TestReqID", Type: String, In: always, Max: maxEchoLength},
	{Tag: 123, Name: "GapFillFlag", Type: Bool, In: always},
	{Tag: 141, Name: "ResetSeqNumFlag", Type: Bool, In: always},
	{Tag: 371, Name: "RefTagID", Type: Int, In: always},
	{Tag: 372, Name: "RefMsgType", Type: String, In: always},
	{Tag: 373, Name: "SessionRejectReason", Type: Int, In: always, Values: sessionRejectReasons},
	{Tag: 379, Name: "BusinessRejectRefID", Type: String, In: always},
	{Tag: 380, Name: "BusinessRejectReason", Type: Int, In: always, Values: businessRejectReasons},
	{Tag: 553, Name: "Username", Type: String, In: since44},
	{Tag: 554, Name: "Password", Type: String, In: since44},
	{Tag: 789, Name: "NextExpectedMsgSeqNum", Type: Int, In: since44},
	{Tag: 925, Name: "NewPassword", Type: String, In: since44},
	{Tag: 1137, Name: "DefaultApplVerID", Type: String, In: only50, Max: maxEchoLength, Values: applVerIDs},
	{Tag: 1401, Name: "EncryptedPasswordLen", Type: Int, In: only50},
	{Tag: 1402, Name: "EncryptedPassword", Type: Data, In: only50},
	{Tag: 1403, Name: "EncryptedNewPasswordLen", Type: Int, In: only50},
	{Tag: 1404, Name: "EncryptedNewPassword", Type: Data, In: only50},

	// Requests.
	{Tag: 1, Name: "Account", Type: String, In: always},
	{Tag: 11, Name: "ClOrdID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 21, Name: "HandlInst", Type: Char, In: always, Values: handlInsts},
	{Tag: 37, Name: "OrderID", Type: String, In: always},
	{Tag: 38, Name: "OrderQty", Type: Decimal, In: always},
	{Tag: 40, Name: "OrdType", Type: Char, In: always, Values: ordTypes},
	{Tag: 41, Name: "OrigClOrdID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 44, Name: "Price", Type: Decimal, In: always},
	{Tag: 47, Name: "Rule80A", Type: String, In: only42},
	{Tag: 54, Name: "Side", Type: Char, In: always, Values: sides},
	{Tag: 55, Name: "Symbol", Type: String, In: always, Max: book.MaxSymbolLength},
	{Tag: 59, Name: "TimeInForce", Type: Char, In: always, Values: timesInForce},
	{Tag: 60, Name: "TransactTime", Type: Timestamp, In: always},
	{Tag: 528, Name: "OrderCapacity", Type: String, In: since44, Values: capacities},
	{Tag: 790, Name: "OrdStatusReqID", Type: String, In: since44, Max: book.MaxIDLength},

	// Repeating groups.
	{Tag: 78, Name: "NoAllocs", Type: Int, In: always},
	{Tag: 79, Name: "AllocAccount", Type: String, In: always},
	{Tag: 232, Name: "NoStipulations", Type: Int, In: since44},
	{Tag: 233, Name: "StipulationType", Type: String, In: since44},
	{Tag: 311, Name: "UnderlyingSymbol", Type: String, In: always},
	{Tag: 336, Name: "TradingSessionID", Type: String, In: always},
	{Tag: 386, Name: "NoTradingSessions", Type: Int, In: always},
	{Tag: 447, Name: "PartyIDSource", Type: Char, In: since44},
	{Tag: 448, Name: "PartyID", Type: String, In: since44},
	{Tag: 452, Name: "PartyRole", Type: Int, In: since44},
	{Tag: 453, Name: "NoPartyIDs", Type: Int, In: since44},
	{Tag: 454, Name: "NoSecurityAltID", Type: Int, In: since44},
	{Tag: 455, Name: "SecurityAltID", Type: String, In: since44},
	{Tag: 523, Name: "PartySubID", Type: String, In: since44},
	{Tag: 711, Name: "NoUnderlyings", Type: Int, In: since44},
	{Tag: 802, Name: "NoPartySubIDs", Type: Int, In: since44},
	{Tag: 803, Name: "PartySubIDType", Type: Int, In: since44},

	// Instructions.
	{Tag: 18, Name: "ExecInst", Type: String, In: always, Values: []Value{{postOnly, "PostOnly", always}}},
	{Tag: 99, Name: "StopPx", Type: Decimal, In: always},
	{Tag: 110, Name: "MinQty", Type: Decimal, In: always},
	{Tag: 111, Name: "MaxFloor", Type: Decimal, In: always},
	{Tag: 126, Name: "ExpireTime", Type: Timestamp, In: always},
	{Tag: 152, Name: "CashOrderQty", Type: Decimal, In: always},
	{Tag: 168, Name: "EffectiveTime", Type: Timestamp, In: always},
	{Tag: 210, Name: "MaxShow", Type: Decimal, In: always},
	{Tag: 211, Name: "PegOffsetValue", Type: Decimal, In: always},
	{Tag: 388, Name: "DiscretionInst", Type: Char, In: always},
	{Tag: 389, Name: "DiscretionOffsetValue", Type: Decimal, In: always},
	{Tag: 423, Name: "PriceType", Type: Int, In: always},
	{Tag: 432, Name: "ExpireDate", Type: Date, In: always},
	{Tag: 516, Name: "OrderPercent", Type: Decimal, In: since44},
	{Tag: 847, Name: "TargetStrategy", Type: Int, In: since44},
	{Tag: 1084, Name: "DisplayMethod", Type: Char, In: only50},
	{Tag: 1089, Name: "MatchIncrement", Type: Decimal, In: only50},
	{Tag: 1090, Name: "MaxPriceLevels", Type: Int, In: only50},
	{Tag: 1094, Name: "PegPriceType", Type: Int, In: only50},
	{Tag: 1100, Name: "TriggerType", Type: Char, In: only50},
	{Tag: 1138, Name: "DisplayQty", Type: Decimal, In: only50},
	{Tag: 1629, Name: "ExposureDuration", Type: Int, In: extension},
	{Tag: 2362, Name: "SelfMatchPreventionID", Type: String, In: extension},
	{Tag: 2964, Name: "SelfMatchPreventionInstruction", Type: Int, In: extension, Values: selfTrades},

	// Reports.
	{Tag: 6, Name: "AvgPx", Type: Decimal, In: always},
	{Tag: 14, Name: "CumQty", Type: Decimal, In: always},
	{Tag: 17, Name: "ExecID", Type: String, In: always},
	{Tag: 19, Name: "ExecRefID", Type: String, In: always},
	{Tag: 20, Name: "ExecTransType", Type: Char, In: only42, Values: execTransTypes},
	{Tag: 31, Name: "LastPx", Type: Decimal, In: always},
	{Tag: 32, Name: "LastQty", Type: Decimal, In: always},
	{Tag: 39, Name: "OrdStatus", Type: Char, In: always, Values: ordStatuses},
	{Tag: 102, Name: "CxlRejReason", Type: Int, In: always, Values: cxlRejReasons},
	{Tag: 103, Name: "OrdRejReason", Type: Int, In: always, Values: ordRejReasons},
	{Tag: 150, Name: "ExecType", Type: Char, In: always, Values: execTypes},
	{Tag: 151, Name: "LeavesQty", Type: Decimal, In: always},
	{Tag: 378, Name: "ExecRestatementReason", Type: Int, In: always, Values: restatementReasons},
	{Tag: 434, Name: "CxlRejResponseTo", Type: Char, In: always, Values: cxlRejResponses},
	{Tag: 527, Name: "SecondaryExecID", Type: String, In: since44},
	{Tag: 636, Name: "WorkingIndicator", Type: Bool, In: since44},
	{Tag: 797, Name: "CopyMsgIndicator", Type: Bool, In: since44},
	{Tag: 851, Name: "LastLiquidityInd", Type: Int, In: since44, Values: liquidityInds},
	{Tag: 880, Name: "TrdMatchID", Type: String, In: since44},
	{Tag: 1057, Name: "AggressorIndicator", Type: Bool, In: only50},
}
