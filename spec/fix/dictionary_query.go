package fix

import "fixvenue/book"

var queryFields = []Field{
	// Market data.
	{Tag: 146, Name: "NoRelatedSym", Type: Int, In: always},
	{Tag: 262, Name: "MDReqID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 263, Name: "SubscriptionRequestType", Type: Char, In: always, Values: []Value{
		{"0", "Snapshot", always}, {"1", "Subscribe", always}, {"2", "Unsubscribe", always},
	}},
	{Tag: 264, Name: "MarketDepth", Type: Int, In: always},
	{Tag: 265, Name: "MDUpdateType", Type: Int, In: always, Values: []Value{
		{"0", "FullRefresh", always}, {"1", "IncrementalRefresh", always},
	}},
	{Tag: 266, Name: "AggregatedBook", Type: Bool, In: always},
	{Tag: 267, Name: "NoMDEntryTypes", Type: Int, In: always},
	{Tag: 268, Name: "NoMDEntries", Type: Int, In: always},
	{Tag: 269, Name: "MDEntryType", Type: Char, In: always, Values: []Value{
		{"0", "Bid", always}, {"1", "Offer", always}, {"2", "Trade", always},
	}},
	{Tag: 270, Name: "MDEntryPx", Type: Decimal, In: always},
	{Tag: 271, Name: "MDEntrySize", Type: Decimal, In: always},
	{Tag: 272, Name: "MDEntryDate", Type: Date, In: always},
	{Tag: 273, Name: "MDEntryTime", Type: TimeOfDay, In: always},
	{Tag: 278, Name: "MDEntryID", Type: String, In: always},
	{Tag: 279, Name: "MDUpdateAction", Type: Char, In: always, Values: []Value{
		{"0", "New", always}, {"1", "Change", always}, {"2", "Delete", always},
	}},
	{Tag: 281, Name: "MDReqRejReason", Type: Char, In: always, Values: []Value{
		{"0", "UnknownSymbol", always},
		{"1", "DuplicateMDReqID", always},
		{"2", "InsufficientBandwidth", always},
		{"3", "InsufficientPermissions", always},
		{"5", "UnsupportedMarketDepth", always},
		{"6", "UnsupportedMDUpdateType", always},
		{"7", "UnsupportedAggregatedBook", always},
		{"8", "UnsupportedMDEntryType", always},
	}},
	{Tag: 285, Name: "DeleteReason", Type: Char, In: always, Values: []Value{{"0", "TradeBust", always}}},
	{Tag: 288, Name: "MDEntryBuyer", Type: String, In: always},
	{Tag: 289, Name: "MDEntrySeller", Type: String, In: always},
	{Tag: 346, Name: "NumberOfOrders", Type: Int, In: always},

	// Instruments.
	{Tag: 320, Name: "SecurityReqID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 321, Name: "SecurityRequestType", Type: Int, In: always, Values: []Value{
		{"0", "IdentityAndSpecifications", always},
		{"1", "IdentityForSpecifications", always},
		{"3", "ListSecurities", always},
		{"4", "Symbol", only50},
		{"8", "AllSecurities", only50},
	}},
	{Tag: 322, Name: "SecurityResponseID", Type: String, In: always},
	{Tag: 323, Name: "SecurityResponseType", Type: Int, In: always, Values: []Value{
		{"1", "Accepted", always}, {"4", "ListOfSecurities", only42}, {"5", "Rejected", always}, {"6", "NoMatch", always},
	}},
	{Tag: 393, Name: "TotNoRelatedSym", Type: Int, In: always},
	{Tag: 559, Name: "SecurityListRequestType", Type: Int, In: since44, Values: []Value{
		{"0", "Symbol", since44}, {"4", "AllSecurities", since44},
	}},
	{Tag: 560, Name: "SecurityRequestResult", Type: Int, In: since44, Values: []Value{
		{"0", "ValidRequest", since44},
		{"1", "InvalidOrUnsupportedRequest", since44},
		{"2", "NoInstrumentsFound", since44},
		{"3", "NotAuthorized", since44},
		{"4", "TemporarilyUnavailable", since44},
	}},
	{Tag: 561, Name: "RoundLot", Type: Decimal, In: since44},
	{Tag: 893, Name: "LastFragment", Type: Bool, In: since44},
	{Tag: 969, Name: "MinPriceIncrement", Type: Decimal, In: only50},

	// Trading status.
	{Tag: 324, Name: "SecurityStatusReqID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 325, Name: "UnsolicitedIndicator", Type: Bool, In: always},
	{Tag: 326, Name: "SecurityTradingStatus", Type: Int, In: always, Values: []Value{
		{"2", "TradingHalt", always},
		{"4", "NoOpenNoResume", always},
		{"17", "ReadyToTrade", always},
		{"18", "NotAvailableForTrading", always},
		{"20", "UnknownOrInvalid", always},
	}},
	{Tag: 335, Name: "TradSesReqID", Type: String, In: always, Max: book.MaxIDLength},
	{Tag: 340, Name: "TradSesStatus", Type: Int, In: always, Values: []Value{
		{"1", "Halted", always}, {"2", "Open", always}, {"3", "Closed", always},
	}},
}
