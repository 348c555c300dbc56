package book

import "time"

// Control is what the rare commands and their events carry beyond an order's fields. It is behind a pointer so that
// orders do not pay for it, and never changes once made. A nil Control reads as the zero one.
type Control struct {
	ID       string // names an operator's command, so that its sender knows the answer
	Operator string
	Comment  string // the operator's reason

	Target string // a session's CompID: on Kill and Revive unless Firm is set, and on Copy
	Firm   string // Logon, Kill, Revive and Copy

	State   TradingState // SetState and StateChanged
	TradeID TradeID      // Bust
	// Legs, on a Bust, are the trade's two Traded events, each with the order's fields brought up to its latest event.
	// They stand in for an order that the book has forgotten.
	Legs []Event

	Rules    // List, Amend and Listed
	Terms    // Logon
	Calendar // Tick
}

// Rules are an instrument's limits. Zero is no limit.
type Rules struct {
	Collar      BasisPoints // how far from the last price an order may trade
	ReferencePx Price       // stands for the last price until there is a trade
	MaxQty      Qty
	MaxValue    Price       // of price times quantity
	HaltMove    BasisPoints // a move of more than this within HaltWindow halts the instrument
	HaltWindow  time.Duration
	HaltFor     time.Duration // zero waits for an operator
}

// BasisPoints are hundredths of a percent.
type BasisPoints int64

// Terms are a session's choices, which each Logon sequences.
type Terms struct {
	Grace            time.Duration // how long cancel on disconnect waits for the next Logon
	DefaultSelfTrade SelfTrade     // for orders that do not say
	OpenOrders       int64         // zero for the bound
}

// Calendar is where the schedule stands at a Tick. The engine that writes the Tick works it out, so that no replica
// depends on its own time zone data. The zero value is an open market whose day ends at midnight UTC.
type Calendar struct {
	DayShift time.Duration // added to a time, puts it in the UTC day whose date is the trading day's
	Closed   bool
}

// TradingState says which requests an instrument takes. The numbers are stored in the log.
type TradingState uint8

// The states.
const (
	Open       TradingState = 0
	CancelOnly TradingState = 1
	Halted     TradingState = 2
	Closed     TradingState = 3 // by the schedule
)

// SelfTrade says what happens when an order would trade with one of its own firm's. It is FIX's
// SelfMatchPreventionInstruction (2964). Zero lets them trade, or on an order leaves the choice to its session.
type SelfTrade uint8

// The choices.
const (
	CancelNewest SelfTrade = 1
	CancelOldest SelfTrade = 2
	CancelBoth   SelfTrade = 3
)

// WatchTicks is how long a Watch lasts.
const WatchTicks = 120
