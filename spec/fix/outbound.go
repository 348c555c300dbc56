package fix

// OutboundHeader is the header and trailer fields that the venue may write in any message.
var OutboundHeader = MessageDef{
	Required: Header.Required,
	Optional: []int{43, 122, 50, 57, 142, 143, 115, 116, 144, 128, 129, 145},
}

// Outbound lists the messages that the venue sends. Required is what it always writes.
var Outbound = []MessageDef{
	{MsgType: "0", Name: "Heartbeat", In: always, Admin: true, Optional: []int{112}},
	{MsgType: "1", Name: "TestRequest", In: always, Admin: true, Required: []int{112}},
	{MsgType: "2", Name: "ResendRequest", In: always, Admin: true, Required: []int{7, 16}},
	{MsgType: "3", Name: "Reject", In: always, Admin: true, Required: []int{45}, Optional: []int{371, 372, 373, 58}},
	{MsgType: "4", Name: "SequenceReset", In: always, Admin: true, Required: []int{36, 123}},
	{MsgType: "5", Name: "Logout", In: always, Admin: true, Optional: []int{58}},
	{MsgType: "A", Name: "Logon", In: always, Admin: true, Required: []int{98, 108, 1137}, Optional: []int{141}},
	{
		MsgType: "8", Name: "ExecutionReport", In: always,
		Required: []int{37, 17, 20, 150, 39, 55, 54, 151, 14, 6, 60},
		Optional: []int{
			11, 41, 790, 584, 911, 912, 453, 378, 636, 103, 38, 40, 44, 59, 18, 99, 110, 111, 1138, 126, 432,
			19, 32, 31, 527, 880, 1057, 851, 1, 47, 528, 797, 58,
		},
		Only: map[int]DialectSet{378: only42 | only44, 527: only44, 880: only50},
	},
	{
		MsgType: "9", Name: "OrderCancelReject", In: always,
		Required: []int{37, 11, 41, 39, 434, 102, 60}, Optional: []int{1, 58},
	},
	{
		MsgType: "r", Name: "OrderMassCancelReport", In: since44,
		Required: []int{37, 1369, 530, 531, 60}, Optional: []int{11, 453, 532, 533, 55, 54, 58},
		Only: map[int]DialectSet{453: only50},
	},
	{
		MsgType: "W", Name: "MarketDataSnapshotFullRefresh", In: always, Required: []int{262, 55, 268},
		Groups: map[int][]int{268: {269, 270, 271, 272, 273, 288, 289, 346}},
	},
	{
		MsgType: "X", Name: "MarketDataIncrementalRefresh", In: always, Required: []int{262, 268},
		Groups: map[int][]int{268: {279, 285, 269, 278, 55, 270, 271, 272, 273, 288, 289, 346}},
	},
	{MsgType: "Y", Name: "MarketDataRequestReject", In: always, Required: []int{262, 58}, Optional: []int{281}},
	{
		MsgType: "y", Name: "SecurityList", In: since44, Required: []int{320, 322, 560}, Optional: []int{393, 893, 146},
		Groups: map[int][]int{146: {55, 969, 561, 58}},
		Only:   map[int]DialectSet{58: only44},
	},
	{
		MsgType: "d", Name: "SecurityDefinition", In: always,
		Required: []int{320, 322, 323, 393, 58}, Optional: []int{55, 969, 561},
		Only: map[int]DialectSet{393: only42, 561: only44},
	},
	{
		MsgType: "f", Name: "SecurityStatus", In: always, Required: []int{55, 326}, Optional: []int{324, 325, 60, 58},
		Only: map[int]DialectSet{58: since44},
	},
	{MsgType: "h", Name: "TradingSessionStatus", In: always, Required: []int{336, 325, 340}, Optional: []int{335, 58}},
	{MsgType: "j", Name: "BusinessMessageReject", In: always, Required: []int{372, 380}, Optional: []int{45, 379, 58}},
}

// Has reports whether a field of the message exists in a dialect.
func (def *MessageDef) Has(tag int, d Dialect) bool {
	if only, ok := def.Only[tag]; ok {
		return only.Has(d)
	}
	in := fieldByTag[tag].In
	return in == extension || in.Has(d)
}
