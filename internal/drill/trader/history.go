package trader

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

// History is all that a trader sent and saw. Its times count from Start.
type History struct {
	CompID      string
	Dialect     fix.Dialect
	Start       time.Time
	Run         string    // what every ClOrdID starts with
	Requests    []Request // Requests[i] has the ID i+1
	Messages    []Message // as they arrived, whether early, in sequence or repeated
	Reports     []Report  // those that were in sequence, which are the ones that an order system acts on
	Connections []Connection
	Rereads     []Reread
	Resent      int            // requests sent again with 43=Y, because the venue asked
	Snapshots   int            // of market data
	Prints      []book.TradeID // the trades in market data
}

// ID numbers a trader's requests from 1. An order, a cancel or a replace has its ID in its ClOrdID.
type ID uint32

// Request is an application message that the trader sent.
type Request struct {
	Due, Sent  time.Duration
	Answered   time.Duration // zero if it never was
	TurnedAway bool          // its answer was a gateway's refusal
	MsgSeqNum  uint64

	Kind        book.CommandKind
	PossResend  bool // a NewOrder sent again with 97=Y
	Order       ID   // the first ClOrdID of the order that it is about
	ClOrdID     ID
	OrigClOrdID ID
	Symbol      string
	Side        book.Side
	OrdType     book.OrdType
	TimeInForce book.TimeInForce
	Price       book.Price
	Qty         book.Qty
	book.Handling
}

// Priced reports whether the order has a limit.
func (r *Request) Priced() bool {
	return r.OrdType == book.LimitOrder || r.OrdType == book.StopLimitOrder
}

// Message is the session layer's view of something that the venue sent.
type Message struct {
	At        time.Duration
	MsgSeqNum uint64
	NewSeqNo  uint64 // of a SequenceReset
	Digest    uint64 // of its first SendingTime and of every field that a resend must keep
	MsgType   byte
	PossDup   bool
	Declined  bool // a BusinessMessageReject that turns a query away, which no ExecutionReport could
}

// Connection is a TCP connection that was made.
type Connection struct {
	Gateway        string
	Opened, Closed time.Duration
	LoggedOn       time.Duration // zero if it never was
	LoggedOut      bool          // the venue sent a Logout
	Reason         string        // the Logout's text, or else what ended it
}

// Reread is a resend of the whole history, which came as Messages[From:To].
type Reread struct {
	From, To int
	Through  uint64 // the last MsgSeqNum that had come before it
}

func newHistory(cfg Config) History {
	const reportsPerRequest = 3
	return History{
		CompID: cfg.CompID, Dialect: cfg.Dialect, Start: time.Now(), Run: cfg.Run,
		Requests: make([]Request, 0, cfg.Expected),
		Messages: make([]Message, 0, cfg.Expected*reportsPerRequest),
		Reports:  make([]Report, 0, cfg.Expected*reportsPerRequest),
	}
}

// Request returns the request with an ID, or a blank one.
func (h *History) Request(id ID) Request {
	if id == 0 || int(id) > len(h.Requests) {
		return Request{}
	}
	return h.Requests[id-1]
}

// ParseID returns the ID that a ClOrdID stands for, or zero.
func (h *History) ParseID(clOrdID []byte) ID { return parseID(h.Run, clOrdID) }

// OpenOrders returns, for each order that the reports leave open, the request that gave it its present terms.
func (h *History) OpenOrders() []Request {
	open := map[book.OrderID]Request{}
	for i := range h.Reports {
		switch r := &h.Reports[i]; r.Kind {
		case book.Accepted, book.Replaced, book.Traded, book.Canceled, book.Expired:
			if open[r.OrderID] = h.Request(r.ClOrdID); r.LeavesQty == 0 {
				delete(open, r.OrderID)
			}
		}
	}
	return slices.SortedFunc(maps.Values(open), func(a, b Request) int { return cmp.Compare(a.Order, b.Order) })
}

// LongestSilence is the longest time for which a request waited and no report at all came.
func (h *History) LongestSilence() time.Duration { return h.LongestSilenceIn(0, math.MaxInt64) }

// LongestSilenceIn is LongestSilence, of those that ended between two times.
func (h *History) LongestSilenceIn(from, to time.Duration) time.Duration {
	var longest, heard time.Duration
	waiting := h.Requests
	for i := range h.Reports {
		at := h.Reports[i].At
		for len(waiting) > 0 && waiting[0].Answered != 0 && waiting[0].Answered < at {
			waiting = waiting[1:]
		}
		if len(waiting) > 0 && at > from && at <= to {
			longest = max(longest, at-max(heard, waiting[0].Sent))
		}
		heard = at
	}
	return longest
}

func (h *History) nextID() ID { return ID(len(h.Requests) + 1) }

func (h *History) lastConnection() string {
	if len(h.Connections) == 0 {
		return "no connection has ended"
	}
	return fmt.Sprintf("the last connection ended with %q", h.Connections[len(h.Connections)-1].Reason)
}

// End is the MsgSeqNum after those that the message stands for.
func (m *Message) End() uint64 { return max(m.MsgSeqNum+1, m.NewSeqNo) }

// GapFill reports whether the message only stands in for others.
func (m *Message) GapFill() bool { return m.MsgType == msgSequenceReset }

// Report reports whether the message is what a Report stands for.
func (m *Message) Report() bool {
	return m.MsgType == msgExecutionReport || m.MsgType == msgOrderCancelReject || m.MsgType == msgMassCancelReport || m.Declined
}

// Reject reports whether the message says that one of ours was not valid.
func (m *Message) Reject() bool {
	return m.MsgType == msgReject || m.MsgType == msgBusinessReject && !m.Declined
}
