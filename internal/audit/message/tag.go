package message

// The tags that the audit looks at.
const (
	Account       = 1
	BeginSeqNo    = 7
	BeginString   = 8
	BodyLength    = 9
	CheckSum      = 10
	ClOrdID       = 11
	CumQty        = 14
	EndSeqNo      = 16
	ExecID        = 17
	ExecTransType = 20
	LastPx        = 31
	LastQty       = 32
	MsgSeqNum     = 34
	MsgType       = 35
	NewSeqNo      = 36
	OrderID       = 37
	OrderQty      = 38
	OrdStatus     = 39
	OrdType       = 40
	OrigClOrdID   = 41
	PossDupFlag   = 43
	Price         = 44
	RefSeqNum     = 45
	Rule80A       = 47
	SenderCompID  = 49
	SendingTime   = 52
	Side          = 54
	Symbol        = 55
	TargetCompID  = 56
	Text          = 58
	TimeInForce   = 59
	GapFillFlag   = 123
	ExecType      = 150
	LeavesQty     = 151
	PartyID       = 448
	PartyRole     = 452
	OrderCapacity = 528
	NextExpected  = 789
)
