package trader

import (
	"time"

	"fixvenue/book"
)

// Report is an ExecutionReport, an OrderCancelReject, an OrderMassCancelReport, or the BusinessMessageReject of a query
// that was turned away.
type Report struct {
	At        time.Duration
	MsgSeqNum uint64
	Execution
}

// Execution is what a report says, in the same terms for every dialect. What it leaves out is zero, except that an
// OrderCancelReject is given the Symbol of its request.
type Execution struct {
	Kind        book.EventKind
	Reason      book.Reason
	Status      book.OrdStatus
	Side        book.Side
	Maker       bool
	ClOrdID     ID
	OrigClOrdID ID
	Count       uint32 // of the orders that a mass cancel took
	ExecID      book.ExecID
	OrderID     book.OrderID
	TradeID     book.TradeID
	Symbol      string

	Price, AvgPx, LastPx            book.Price
	Qty, CumQty, LeavesQty, LastQty book.Qty
}

// TurnedAway reports whether a gateway refused the request, because of the venue's state and not the request's terms.
func (e *Execution) TurnedAway() bool {
	return e.Reason == book.ShardUnavailable || e.Reason == book.Throttled || e.Reason == book.BreakerOpen
}

// FromBook reports whether the report is sure to be one book's event, which a replay and a drop copy must also have.
func (e *Execution) FromBook() bool { return !e.TurnedAway() && e.Kind != book.MassCanceled }

// Subject is what a request has in common with its answer. A status report names an order by its newest ClOrdID, and
// in FIX 4.2 does not name the request, so all the queries about one order have the same subject.
type Subject struct {
	Kind book.CommandKind
	ID   ID
}

// Subject returns what the answer to r must be about. An order that is sent again is answered with its status.
func (r *Request) Subject() Subject {
	if r.Kind == book.Status || r.PossResend {
		return Subject{book.Status, r.Order}
	}
	return Subject{r.Kind, r.ClOrdID}
}

// Answers returns what a report answers, unless it came unasked.
func (h *History) Answers(e *Execution) (Subject, bool) {
	switch e.Kind {
	case book.Accepted, book.Rejected:
		if e.Reason == book.NotProcessed && h.Request(e.ClOrdID).TurnedAway { // so this answers its repeat
			return Subject{book.Status, e.ClOrdID}, true
		}
		return Subject{book.NewOrder, e.ClOrdID}, true
	case book.Canceled, book.CancelRejected:
		return Subject{book.Cancel, e.ClOrdID}, e.OrigClOrdID != 0
	case book.Replaced, book.ReplaceRejected:
		return Subject{book.Replace, e.ClOrdID}, true
	case book.MassCanceled:
		return Subject{book.MassCancel, e.ClOrdID}, true
	case book.StatusReported:
		return Subject{book.Status, h.Request(e.ClOrdID).Order}, true
	default:
		return Subject{}, false
	}
}
