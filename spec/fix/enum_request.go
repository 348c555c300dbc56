package fix

// These are all the standard values, traded here or not: one that is listed reaches the book, which refuses it in a
// report, and any other is a session-level Reject.

var sides = []Value{
	{"1", "Buy", always},
	{"2", "Sell", always},
	{"3", "BuyMinus", always},
	{"4", "SellPlus", always},
	{"5", "SellShort", always},
	{"6", "SellShortExempt", always},
	{"7", "Undisclosed", always},
	{"8", "Cross", always},
	{"9", "CrossShort", always},
	{"A", "CrossShortExempt", since44},
	{"B", "AsDefined", since44},
	{"C", "Opposite", since44},
	{"D", "Subscribe", since44},
	{"E", "Redeem", since44},
	{"F", "Lend", since44},
	{"G", "Borrow", since44},
}

var ordTypes = []Value{
	{"1", "Market", always},
	{"2", "Limit", always},
	{"3", "Stop", always},
	{"4", "StopLimit", always},
	{"5", "MarketOnClose", always},
	{"6", "WithOrWithout", always},
	{"7", "LimitOrBetter", always},
	{"8", "LimitWithOrWithout", always},
	{"9", "OnBasis", always},
	{"A", "OnClose", always},
	{"B", "LimitOnClose", always},
	{"C", "ForexMarket", always},
	{"D", "PreviouslyQuoted", always},
	{"E", "PreviouslyIndicated", always},
	{"F", "ForexLimit", always},
	{"G", "ForexSwap", always},
	{"H", "ForexPreviouslyQuoted", always},
	{"I", "Funari", always},
	{"J", "MarketIfTouched", since44},
	{"K", "MarketWithLeftOverAsLimit", since44},
	{"L", "PreviousFundValuationPoint", since44},
	{"M", "NextFundValuationPoint", since44},
	{"P", "Pegged", always},
	{"Q", "CounterOrderSelection", only50},
}

var timesInForce = []Value{
	{"0", "Day", always},
	{"1", "GoodTillCancel", always},
	{"2", "AtTheOpening", always},
	{"3", "ImmediateOrCancel", always},
	{"4", "FillOrKill", always},
	{"5", "GoodTillCrossing", always},
	{"6", "GoodTillDate", always},
	{"7", "AtTheClose", since44},
	{"8", "GoodThroughCrossing", only50},
	{"9", "AtCrossing", only50},
}

var handlInsts = []Value{
	{"1", "AutomatedPrivate", always},
	{"2", "AutomatedPublic", always},
	{"3", "Manual", always},
}

var selfTrades = []Value{
	{"1", "CancelNewest", always},
	{"2", "CancelOldest", always},
	{"3", "CancelBoth", always},
}

// Order systems have their own values of these two, so any is taken, and only a standard one is echoed.
var capacities = []Value{
	{"A", "Agency", since44},
	{"G", "Proprietary", since44},
	{"I", "Individual", since44},
	{"P", "Principal", since44},
	{"R", "RisklessPrincipal", since44},
	{"W", "AgentForOtherMember", since44},
}

const rule80As = "ABCDEFHIJKLMNOPRSTUWXYZ"
