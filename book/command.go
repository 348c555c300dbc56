package book

// Command is one entry of a shard's command log. Its byte slices belong to the caller: the book copies what it keeps.
type Command struct {
	Kind CommandKind
	Seq  SeqNum // given by the log's reader
	Time Time   // made monotonic by the log's reader

	Session []byte    // the member's CompID
	Epoch   Epoch     // of the gateway that owned the session; the log's reader drops stale ones
	Request RequestID // set on NewOrder, Cancel, Replace and Status

	Symbol      []byte
	ClOrdID     []byte
	OrigClOrdID []byte
	StatusReqID []byte  // OrdStatusReqID (790), echoed
	OrderID     OrderID // optional on Cancel, Replace and Status
	Side        Side
	OrdType     OrdType
	TimeInForce TimeInForce // zero on a Replace means unchanged
	Price       Price
	Qty         Qty    // on a Replace, the new total, fills included
	Memo        []byte // what the member wants echoed (Account, Parties, routing); opaque to the book
	PossResend  bool   // the member may have sent this ClOrdID before
	// Fault is a reason to refuse the request that the gateway found. The book still gives the answer,
	// because only it knows whether the ClOrdID belongs to a live order.
	Fault Reason
	Handling

	TickSize           Price // List
	LotSize            Qty   // List
	CancelOnDisconnect bool  // Logon
	Control            *Control
}

// CommandKind says what a command asks for. The numbers are stored in the log.
type CommandKind uint8

// The commands.
const (
	NewOrder   CommandKind = 1
	Cancel     CommandKind = 2
	Replace    CommandKind = 3
	Status     CommandKind = 4
	List       CommandKind = 5 // open an instrument for trading
	Tick       CommandKind = 6 // the active engine's clock, which alone rolls the day and expires orders
	Logon      CommandKind = 7 // record the session's choice of cancel on disconnect
	Disconnect CommandKind = 8
	Fence      CommandKind = 9  // the session has a new owner, so its old connection is gone
	Probe      CommandKind = 10 // changes nothing; replicas compare their state at it, by the name in ClOrdID

	// A mass request with no Symbol goes to every shard. Side, if set, narrows it.
	MassCancel CommandKind = 11 // named by ClOrdID
	MassStatus CommandKind = 12 // named by StatusReqID

	// Operators' commands. Each ends with one Controlled event, and so does a List that has an operator.
	Amend    CommandKind = 13 // replace an instrument's TickSize, LotSize and Rules
	SetState CommandKind = 14 // of an instrument, or with no Symbol of the shard
	Kill     CommandKind = 15 // cancel a session's or a firm's orders, and refuse its new ones
	Revive   CommandKind = 16
	Bust     CommandKind = 17
	Copy     CommandKind = 18 // Target is a drop copy of Firm from here on, or with no Firm of nobody; only echoed

	Watch      CommandKind = 19 // publish an instrument's levels, and for WatchTicks its changes and trades
	RenewWatch CommandKind = 20 // extend a Watch that has not lapsed

	LastCommandKind = RenewWatch
)
