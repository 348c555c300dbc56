package book

// Event is something that a command caused. Its byte slices are valid until the next Apply.
type Event struct {
	Kind   EventKind
	Seq    SeqNum // of the command
	Time   Time   // of the command
	ExecID ExecID

	Session []byte    // the member to tell; empty on Listed and Noted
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

	// Traded only.
	LastPx  Price
	LastQty Qty
	TradeID TradeID
	Maker   bool

	// Listed only.
	TickSize Price
	LotSize  Qty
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
	Noted           EventKind = 11 // a command that had nothing else to say
	Triggered       EventKind = 12 // a trade has reached a stop order, which is about to enter the book
)
