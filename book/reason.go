package book

// Reason is why a request was refused or an order was canceled unasked. The numbers are stored in the log.
type Reason uint8

// The reasons. Zero is none.
const (
	UnknownSymbol           Reason = 1
	UnknownOrder            Reason = 2
	DuplicateClOrdID        Reason = 3
	TooLate                 Reason = 4 // the order is already filled, canceled, expired or rejected
	UnsupportedSide         Reason = 5
	UnsupportedOrdType      Reason = 6
	UnsupportedTimeInForce  Reason = 7
	UnsupportedInstruction  Reason = 8 // a field that would change how the order trades, such as PegOffsetValue
	BadPrice                Reason = 9 // missing, not positive or too large
	OffTick                 Reason = 10
	BadQty                  Reason = 11 // missing, not positive or too large
	OffLot                  Reason = 12
	QtyNotAboveFilled       Reason = 13 // a Replace to no more than has already traded
	OrderMismatch           Reason = 14 // Symbol, Side, OrdType or OrderID is not the order's
	StaleClOrdID            Reason = 15 // OrigClOrdID has since been replaced
	TooManyOpenOrders       Reason = 16
	MemoTooLong             Reason = 17
	NotProcessed            Reason = 18 // its gateway stopped between taking it and sequencing it
	NoLiquidity             Reason = 19 // what is left of a market, IOC or FOK order, or one short of its MinQty
	Disconnected            Reason = 20 // cancel on disconnect
	BadClOrdID              Reason = 21 // empty or longer than MaxIDLength, and so not remembered
	ShardUnavailable        Reason = 22 // from a gateway: the shard has stopped answering
	Throttled               Reason = 23 // from a gateway
	BreakerOpen             Reason = 24 // from a gateway: the session's breaker
	ConflictingInstructions Reason = 25 // terms that one order cannot have together
	WouldTake               Reason = 26
	BadMinQty               Reason = 27
	BadMaxFloor             Reason = 28
	BadExpiry               Reason = 29
	BadStopPx               Reason = 30
	SelfTradePrevented      Reason = 31
	CanceledInMass          Reason = 32
	MarketHalted            Reason = 33
	MarketCancelOnly        Reason = 34
	MarketClosed            Reason = 35
	OutsideCollar           Reason = 36 // a refusal, or what is left of an order that the collar stopped
	OverMaxQty              Reason = 37
	OverMaxValue            Reason = 38
	Killed                  Reason = 39 // a cancel by the kill switch, or a refusal while it holds
	UnknownTrade            Reason = 40 // to an operator
	AlreadyBusted           Reason = 41 // to an operator
	AlreadyListed           Reason = 42 // to an operator
	PriceMoved              Reason = 43 // on StateChanged: an automatic halt
)
