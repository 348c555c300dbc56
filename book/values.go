package book

// Price is a price in units of 10^-8.
type Price int64

// Qty is a quantity in units of 10^-8.
type Qty int64

// Time is nanoseconds since 1970, UTC.
type Time int64

// SeqNum numbers a shard's commands 1, 2, 3… with no gaps.
type SeqNum uint64

// EventNum numbers a shard's events 1, 2, 3… with no gaps.
type EventNum uint64

// Epoch counts the owners that a session or a shard has had. Only the highest may act.
type Epoch uint64

// OrderID, ExecID and TradeID are unique across the venue: shard × 10^15 plus a count. Zero is none.
type (
	OrderID uint64
	ExecID  uint64
	TradeID uint64
)

// RequestID names a member's request within its session. It grows with every request.
type RequestID struct {
	Resets    uint64 // how many times the session's sequence numbers had been reset
	MsgSeqNum uint64 // zero when there is no request
}

// After reports whether r was taken later than other.
func (r RequestID) After(other RequestID) bool {
	return r.Resets > other.Resets || r.Resets == other.Resets && r.MsgSeqNum > other.MsgSeqNum
}

// Side is FIX's Side (54). A command may carry any value, so that a refusal can echo it.
type Side byte

// The sides that trade.
const (
	Buy             Side = '1'
	Sell            Side = '2'
	SellShort       Side = '5'
	SellShortExempt Side = '6'
)

// OrdType is FIX's OrdType (40).
type OrdType byte

// The order types that trade.
const (
	MarketOrder    OrdType = '1'
	LimitOrder     OrdType = '2'
	StopOrder      OrdType = '3'
	StopLimitOrder OrdType = '4'
)

// AtMarket reports whether such an order has no Price.
func (t OrdType) AtMarket() bool { return t == MarketOrder || t == StopOrder }

// TimeInForce is FIX's TimeInForce (59).
type TimeInForce byte

// The times in force that trade.
const (
	Day TimeInForce = '0'
	GTC TimeInForce = '1'
	IOC TimeInForce = '3'
	FOK TimeInForce = '4'
	GTD TimeInForce = '6'
)

// OrdStatus is FIX's OrdStatus (39).
type OrdStatus byte

// The states of an order.
const (
	StatusNew             OrdStatus = '0'
	StatusPartiallyFilled OrdStatus = '1'
	StatusFilled          OrdStatus = '2'
	StatusCanceled        OrdStatus = '4'
	StatusRejected        OrdStatus = '8'
	StatusExpired         OrdStatus = 'C'
)

// Limits on the text in a command. The FIX decoder enforces them.
const (
	MaxIDLength     = 64   // ClOrdID, OrigClOrdID and StatusReqID
	MaxSymbolLength = 32   // Symbol
	MaxMemoLength   = 1024 // Memo
)
