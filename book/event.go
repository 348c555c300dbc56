package book

// Event is something that a command caused. Its byte slices are valid until the next Apply.
type Event struct {
	Kind   EventKind
	Seq    SeqNum // of the command
	Time   Time   // of the command
	ExecID ExecID

	Session []byte    // the member to tell; empty on what is public
	Firm    []byte    // of that session, as of its last Logon
	Request RequestID // set on exactly one event of each request: its answer
	Reason  Reason    // why a request was refused, or an order canceled unasked

	// The order as it stands after the event. A refusal with no order behind it echoes the request.
	Symbol      []byte
	ClOrdID     []byte
	OrigClOrdID []byte // only on answers to a Cancel or a Replace
	StatusReqID []byte
	OrderID     OrderID
	Side        Side
	OrdType     OrdType
	TimeInForce TimeInForce
	Status      OrdStatus
	Price       Price
	Qty         Qty
	CumQty      Qty
	LeavesQty   Qty
	AvgPx       Price
	Memo        []byte
	Handling
	Waiting bool // an open stop order that has not been triggered

	// Traded, Busted and Printed.
	LastPx  Price
	LastQty Qty
	TradeID TradeID
	Maker   bool

	// Listed, and the Controlled of a List or an Amend.
	TickSize Price
	LotSize  Qty

	Count   int64       // of orders, or on Watched of levels; on Busted, the ExecID of the fill
	Mass    bool        // a StatusReported for a MassStatus, whose name is in StatusReqID
	Answers CommandKind // Controlled
	Control *Control    // Listed, StateChanged and Controlled
}

// EventKind says what happened. The numbers are stored in the log.
type EventKind uint8

// The events.
const (
	Accepted        EventKind = 1
	Rejected        EventKind = 2 // a NewOrder was refused
	Traded          EventKind = 3 // one for each side of a trade
	Canceled        EventKind = 4
	Replaced        EventKind = 5
	Expired         EventKind = 6
	CancelRejected  EventKind = 7
	ReplaceRejected EventKind = 8
	StatusReported  EventKind = 9
	Listed          EventKind = 10 // an instrument as it stands, whether or not the List was news
	Noted           EventKind = 11 // a Logon, a Probe (with its Memo), or a command that had nothing else to say
	Triggered       EventKind = 12 // a trade has reached a stop order, which is about to enter the book

	// A shard's answer to a MassCancel follows its Canceled events. It has their Count, or a Reason.
	MassCanceled EventKind = 13
	// A shard's answer to a MassStatus is its last StatusReported, with the Count. If there is none, it is this.
	MassReported EventKind = 14
	Busted       EventKind = 15 // one for each side, with the trade's fields

	// The rest are public.
	Controlled   EventKind = 16 // echoes an operator's command, whose kind is in Answers; has a Reason if refused
	StateChanged EventKind = 17 // what now holds for an instrument, all causes together, or with no Symbol for the shard
	Watched      EventKind = 18 // Count LevelChanged events follow, which are the instrument's whole book
	Unwatched    EventKind = 19
	LevelChanged EventKind = 20 // Qty shows at Price on Side, in Count orders. A command's reductions come first
	Printed      EventKind = 21 // a trade in a watched instrument; Side is the taker's
)
