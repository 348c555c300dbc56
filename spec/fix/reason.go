package fix

import "fixvenue/book"

// ReasonDef is how a book.Reason is told to a member. Text (58) is Code, a colon, a space and Text.
type ReasonDef struct {
	Reason       book.Reason
	Code         string // never changes, so programs may match it
	Text         string
	OrdRejReason ByDialect // tag 103, on an ExecutionReport
	CxlRejReason ByDialect // tag 102, on an OrderCancelReject
}

// ByDialect is a value in FIX 4.2, 4.4 and 5.0 SP2.
type ByDialect [3]int

// In is the value in one dialect.
func (v ByDialect) In(d Dialect) int { return v[d-FIX42] }

// FIX 4.2 has no Other, and uses Broker option.
var (
	ordOther       = ByDialect{0, 99, 99}
	ordUnsupported = ByDialect{0, 11, 11}
	ordQuantity    = ByDialect{0, 13, 13}
	ordClosed      = ByDialect{2, 2, 2}
	ordOverLimit   = ByDialect{3, 3, 3}
	cxlOther       = ByDialect{2, 99, 99}
	cxlUnknown     = ByDialect{1, 1, 1}
)

// Reasons lists every book.Reason.
var Reasons = []ReasonDef{
	{book.UnknownSymbol, "UNKNOWN_SYMBOL", "the venue does not list this symbol", ByDialect{1, 1, 1}, cxlUnknown},
	{book.UnknownOrder, "UNKNOWN_ORDER", "this session has no such order", ByDialect{5, 5, 5}, cxlUnknown},
	{book.DuplicateClOrdID, "DUPLICATE_CLORDID", "this session has already used this ClOrdID",
		ByDialect{6, 6, 6}, ByDialect{2, 6, 6}},
	{book.TooLate, "TOO_LATE", "the order is no longer open", ByDialect{4, 4, 4}, ByDialect{0, 0, 0}},
	{book.UnsupportedSide, "UNSUPPORTED_SIDE", "the side is not buy, sell, sell short or sell short exempt",
		ordUnsupported, cxlOther},
	{book.UnsupportedOrdType, "UNSUPPORTED_ORD_TYPE", "the order type is not market, limit, stop or stop limit", ordUnsupported, cxlOther},
	{book.UnsupportedTimeInForce, "UNSUPPORTED_TIME_IN_FORCE", "the time in force is not supported for this request",
		ordUnsupported, cxlOther},
	{book.UnsupportedInstruction, "UNSUPPORTED_INSTRUCTION",
		"a field such as ExecInst or PegOffsetValue asks for handling that the venue does not offer",
		ordUnsupported, cxlOther},
	{book.BadPrice, "BAD_PRICE", "the price is missing, not positive or too large", ordOther, cxlOther},
	{book.OffTick, "OFF_TICK", "the price is not a multiple of the instrument's tick",
		ByDialect{0, 99, 18}, ByDialect{2, 99, 18}},
	{book.BadQty, "BAD_QTY", "the quantity is missing, not positive or too large", ordQuantity, cxlOther},
	{book.OffLot, "OFF_LOT", "the quantity is not a multiple of the instrument's lot", ordQuantity, cxlOther},
	{book.QtyNotAboveFilled, "QTY_NOT_ABOVE_FILLED", "the new quantity is no more than has already traded",
		ordQuantity, cxlOther},
	{book.OrderMismatch, "ORDER_MISMATCH", "the symbol, side, order type or OrderID is not the order's",
		ordOther, cxlOther},
	{book.StaleClOrdID, "STALE_CLORDID", "the order has been replaced and has a newer ClOrdID", ordOther, cxlOther},
	{book.TooManyOpenOrders, "TOO_MANY_OPEN_ORDERS", "this session has as many open orders as it may",
		ordOverLimit, cxlOther},
	{book.MemoTooLong, "MEMO_TOO_LONG", "Account, Parties and the routing fields are too long to echo",
		ordOther, cxlOther},
	{book.NotProcessed, "NOT_PROCESSED", "the request did not reach the book and had no effect", ordOther, cxlOther},
	{book.NoLiquidity, "NO_LIQUIDITY", "the remaining quantity could not trade at once", ordOther, cxlOther},
	{book.Disconnected, "DISCONNECTED", "the session disconnected with cancel on disconnect in force",
		ordOther, cxlOther},
	{book.BadClOrdID, "BAD_CLORDID", "the ClOrdID is empty or too long", ordOther, cxlOther},
	{book.ShardUnavailable, "SHARD_UNAVAILABLE", "the instrument's book is not answering; the request had no effect",
		ordOther, cxlOther},
	{book.Throttled, "THROTTLED", "the request is over a rate limit, and had no effect", ordOther, cxlOther},
	{book.BreakerOpen, "BREAKER_OPEN", "the session's breaker is open; the request had no effect", ordOther, cxlOther},
	{book.ConflictingInstructions, "CONFLICTING_INSTRUCTIONS",
		"the order's type, time in force and instructions do not go together",
		ordUnsupported, cxlOther},
	{book.WouldTake, "WOULD_TAKE",
		"the order is post-only, and would trade at once",
		ordOther, cxlOther},
	{book.BadMinQty, "BAD_MIN_QTY",
		"MinQty is negative, above the order's quantity, or changed by a replace",
		ordQuantity, cxlOther},
	{book.BadMaxFloor, "BAD_MAX_FLOOR",
		"the quantity to show is not positive, not a multiple of the lot, or under 1/1000 of the order",
		ordQuantity, cxlOther},
	{book.BadExpiry, "BAD_EXPIRY",
		"a GTD order needs an ExpireTime or ExpireDate in the future, and before 2262",
		ordOther, cxlOther},
	{book.BadStopPx, "BAD_STOP_PX",
		"StopPx is missing, not a price on the instrument's tick, or changed after the trigger",
		ordOther, cxlOther},
	{book.SelfTradePrevented, "SELF_TRADE_PREVENTED", "the order would have traded with another of its firm's", ordOther, cxlOther},
	{book.CanceledInMass, "CANCELED_IN_MASS", "the session asked for a mass cancel", ordOther, cxlOther},
	{book.MarketHalted, "MARKET_HALTED", "trading is halted", ordClosed, cxlOther},
	{book.MarketCancelOnly, "MARKET_CANCEL_ONLY", "the market takes only cancels", ordClosed, cxlOther},
	{book.MarketClosed, "MARKET_CLOSED", "the market is closed", ordClosed, cxlOther},
	{book.OutsideCollar, "OUTSIDE_COLLAR", "the order would trade too far from the last price",
		ByDialect{0, 99, 16}, ByDialect{2, 99, 8}},
	{book.OverMaxQty, "OVER_MAX_QTY", "the quantity is above the instrument's maximum", ordOverLimit, cxlOther},
	{book.OverMaxValue, "OVER_MAX_VALUE", "price times quantity is above the instrument's maximum", ordOverLimit, cxlOther},
	{book.Killed, "KILLED", "the operator has stopped this session or its firm from trading", ordOther, cxlOther},
	{book.UnknownTrade, "UNKNOWN_TRADE", "the venue has no such trade", ordOther, cxlOther},
	{book.AlreadyBusted, "ALREADY_BUSTED", "the trade has already been busted", ordOther, cxlOther},
	{book.AlreadyListed, "ALREADY_LISTED", "the venue already lists this symbol", ordOther, cxlOther},
	{book.PriceMoved, "PRICE_MOVED", "trading is halted because the price moved too far too fast", ordClosed, cxlOther},
}

// ForMembers is false of the reasons that only an operator is given.
func (r *ReasonDef) ForMembers() bool {
	return r.Reason != book.UnknownTrade && r.Reason != book.AlreadyBusted && r.Reason != book.AlreadyListed
}

// otherReason covers a reason written to the log by a later release.
var otherReason = ReasonDef{0, "OTHER", "the venue gives no further reason", ordOther, cxlOther}

// ReasonOf finds a reason's row.
func ReasonOf(reason book.Reason) *ReasonDef {
	for i := range Reasons {
		if Reasons[i].Reason == reason {
			return &Reasons[i]
		}
	}
	return &otherReason
}
