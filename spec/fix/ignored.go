package fix

// The decoder passes over any field that it does not read. These are the ones that order systems commonly add, which a
// member's dictionary must allow if its engine is to send them.
var (
	// IgnoredInHeader and IgnoredInTrailer may be in any message.
	IgnoredInHeader  = []int{90, 91, 212, 213, 347, 369}
	IgnoredInTrailer = []int{93, 89}

	ignoredText       = []int{58, 354, 355}
	ignoredInstrument = []int{65, 48, 22, 460, 461, 167, 200, 201, 202, 207, 106, 107, 15}
	ignoredInOrders   = []int{
		12, 13, 21, 63, 64, 76, 77, 100, 109, 114, 120, 204, 376, 377, 439, 440, 526, 529, 581, 583, 660, 1028,
	}

	// ignoredInEntries follow the fields of entryOf.
	ignoredInEntries = map[int][]int{
		tagNoAllocs: {80}, tagNoTradingSessions: {625}, tagNoSecurityAltID: {456}, tagNoStipulations: {234},
		tagNoUnderlyings: {309, 305}, tagNoRelatedSym: ignoredInstrument, tagNoTargetPartyIDs: {1462, 1463, 1464},
	}
)

var ignoredFields = []Field{
	{Tag: 12, Name: "Commission", Type: Decimal, In: always},
	{Tag: 13, Name: "CommType", Type: Char, In: always},
	{Tag: 15, Name: "Currency", Type: String, In: always},
	{Tag: 22, Name: "SecurityIDSource", Type: String, In: always},
	{Tag: 48, Name: "SecurityID", Type: String, In: always},
	{Tag: 63, Name: "SettlType", Type: String, In: always},
	{Tag: 64, Name: "SettlDate", Type: Date, In: always},
	{Tag: 65, Name: "SymbolSfx", Type: String, In: always},
	{Tag: 76, Name: "ExecBroker", Type: String, In: only42},
	{Tag: 77, Name: "PositionEffect", Type: Char, In: always},
	{Tag: 80, Name: "AllocQty", Type: Decimal, In: always},
	{Tag: 89, Name: "Signature", Type: Data, In: always},
	{Tag: 90, Name: "SecureDataLen", Type: Int, In: always},
	{Tag: 91, Name: "SecureData", Type: Data, In: always},
	{Tag: 93, Name: "SignatureLength", Type: Int, In: always},
	{Tag: 100, Name: "ExDestination", Type: String, In: always},
	{Tag: 106, Name: "Issuer", Type: String, In: always},
	{Tag: 107, Name: "SecurityDesc", Type: String, In: always},
	{Tag: 109, Name: "ClientID", Type: String, In: only42},
	{Tag: 114, Name: "LocateReqd", Type: Bool, In: always},
	{Tag: 120, Name: "SettlCurrency", Type: String, In: always},
	{Tag: 167, Name: "SecurityType", Type: String, In: always},
	{Tag: 200, Name: "MaturityMonthYear", Type: String, In: always},
	{Tag: 201, Name: "PutOrCall", Type: Int, In: always},
	{Tag: 202, Name: "StrikePrice", Type: Decimal, In: always},
	{Tag: 204, Name: "CustomerOrFirm", Type: Int, In: only42},
	{Tag: 207, Name: "SecurityExchange", Type: String, In: always},
	{Tag: 212, Name: "XmlDataLen", Type: Int, In: always},
	{Tag: 213, Name: "XmlData", Type: Data, In: always},
	{Tag: 234, Name: "StipulationValue", Type: String, In: since44},
	{Tag: 305, Name: "UnderlyingSecurityIDSource", Type: String, In: always},
	{Tag: 309, Name: "UnderlyingSecurityID", Type: String, In: always},
	{Tag: 347, Name: "MessageEncoding", Type: String, In: always},
	{Tag: 354, Name: "EncodedTextLen", Type: Int, In: always},
	{Tag: 355, Name: "EncodedText", Type: Data, In: always},
	{Tag: 369, Name: "LastMsgSeqNumProcessed", Type: Int, In: always},
	{Tag: 376, Name: "ComplianceID", Type: String, In: always},
	{Tag: 377, Name: "SolicitedFlag", Type: Bool, In: always},
	{Tag: 383, Name: "MaxMessageSize", Type: Int, In: always},
	{Tag: 439, Name: "ClearingFirm", Type: String, In: only42},
	{Tag: 440, Name: "ClearingAccount", Type: String, In: only42},
	{Tag: 456, Name: "SecurityAltIDSource", Type: String, In: since44},
	{Tag: 460, Name: "Product", Type: Int, In: since44},
	{Tag: 461, Name: "CFICode", Type: String, In: since44},
	{Tag: 464, Name: "TestMessageIndicator", Type: Bool, In: since44},
	{Tag: 526, Name: "SecondaryClOrdID", Type: String, In: since44},
	{Tag: 529, Name: "OrderRestrictions", Type: String, In: since44},
	{Tag: 581, Name: "AccountType", Type: Int, In: since44},
	{Tag: 583, Name: "ClOrdLinkID", Type: String, In: since44},
	{Tag: 625, Name: "TradingSessionSubID", Type: String, In: since44},
	{Tag: 660, Name: "AcctIDSource", Type: Int, In: since44},
	{Tag: 1028, Name: "ManualOrderIndicator", Type: Bool, In: only50},
	{Tag: 1409, Name: "SessionStatus", Type: Int, In: only50},
	{Tag: 1462, Name: "TargetPartyID", Type: String, In: only50},
	{Tag: 1463, Name: "TargetPartyIDSource", Type: Char, In: only50},
	{Tag: 1464, Name: "TargetPartyRole", Type: Int, In: only50},
}

// Entry lists, in order, the fields of an entry in one of the message's groups, or nil if the tag counts none.
func (def *MessageDef) Entry(count int) []int {
	if entry, ok := def.Groups[count]; ok {
		return entry
	}
	return append(entryOf(count), ignoredInEntries[count]...)
}
