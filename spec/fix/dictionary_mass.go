package fix

import "fixvenue/book"

var massFields = []Field{
	{Tag: 530, Name: "MassCancelRequestType", Type: Char, In: since44, Values: massCancelTypes},
	{Tag: 531, Name: "MassCancelResponse", Type: Char, In: since44, Values: massCancelResponses},
	{Tag: 532, Name: "MassCancelRejectReason", Type: Int, In: since44, Values: massCancelRejectReasons},
	{Tag: 533, Name: "TotalAffectedOrders", Type: Int, In: since44},
	{Tag: 584, Name: "MassStatusReqID", Type: String, In: since44, Max: book.MaxIDLength},
	{Tag: 585, Name: "MassStatusReqType", Type: Int, In: since44, Values: massStatusTypes},
	{Tag: 911, Name: "TotNumReports", Type: Int, In: since44},
	{Tag: 912, Name: "LastRptRequested", Type: Bool, In: since44},
	{Tag: 1369, Name: "MassActionReportID", Type: String, In: only50},
	{Tag: 1461, Name: "NoTargetPartyIDs", Type: Int, In: only50},
}

// massCancelTypes are all the standard values, as for Side.
var massCancelTypes = []Value{
	{"1", "Security", since44},
	{"2", "UnderlyingSecurity", since44},
	{"3", "Product", since44},
	{"4", "CFICode", since44},
	{"5", "SecurityType", since44},
	{"6", "TradingSession", since44},
	{"7", "AllOrders", since44},
	{"8", "Market", only50},
	{"9", "MarketSegment", only50},
	{"A", "SecurityGroup", only50},
	{"B", "Issuer", only50},
	{"C", "UnderlyingIssuer", only50},
}

var massCancelResponses = []Value{
	{"0", "Rejected", since44},
	{"1", "Security", since44},
	{"7", "AllOrders", since44},
}

var massCancelRejectReasons = []Value{
	{"0", "NotSupported", since44},
	{"1", "UnknownSecurity", since44},
	{"99", "Other", only50},
}

var massStatusTypes = []Value{
	{"1", "Security", since44},
	{"7", "AllOrders", since44},
}
