package fix

// These are the values that the venue sends.

var execTypes = []Value{
	{"0", "New", always},
	{"1", "PartialFill", only42},
	{"2", "Fill", only42},
	{"4", "Canceled", always},
	{"5", "Replaced", always},
	{"8", "Rejected", always},
	{"C", "Expired", always},
	{"D", "Restated", always},
	{"F", "Trade", since44},
	{"H", "TradeCancel", since44},
	{"I", "OrderStatus", since44},
	{"L", "Triggered", only50},
}

var restatementReasons = []Value{
	{"4", "BrokerOption", always},
	{"8", "MarketOption", since44},
}

var ordStatuses = []Value{
	{"0", "New", always},
	{"1", "PartiallyFilled", always},
	{"2", "Filled", always},
	{"4", "Canceled", always},
	{"5", "Replaced", only42},
	{"8", "Rejected", always},
	{"C", "Expired", always},
}

var execTransTypes = []Value{
	{"0", "New", only42},
	{"1", "Cancel", only42},
	{"3", "Status", only42},
}

var liquidityInds = []Value{
	{"1", "AddedLiquidity", since44},
	{"2", "RemovedLiquidity", since44},
}

var cxlRejResponses = []Value{
	{"1", "OrderCancelRequest", always},
	{"2", "OrderCancelReplaceRequest", always},
}

var ordRejReasons = []Value{
	{"0", "BrokerOption", always},
	{"1", "UnknownSymbol", always},
	{"2", "ExchangeClosed", always},
	{"3", "OrderExceedsLimit", always},
	{"4", "TooLateToEnter", always},
	{"5", "UnknownOrder", always},
	{"6", "DuplicateOrder", always},
	{"11", "UnsupportedOrderCharacteristic", since44},
	{"13", "IncorrectQuantity", since44},
	{"16", "PriceExceedsCurrentPriceBand", only50},
	{"18", "InvalidPriceIncrement", only50},
	{"99", "Other", since44},
}

var cxlRejReasons = []Value{
	{"0", "TooLateToCancel", always},
	{"1", "UnknownOrder", always},
	{"2", "BrokerOption", always},
	{"6", "DuplicateClOrdID", since44},
	{"8", "PriceExceedsCurrentPriceBand", only50},
	{"18", "InvalidPriceIncrement", only50},
	{"99", "Other", since44},
}
