package checker

import (
	"cmp"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
)

// order is what a member works out for itself, from its requests and the fills.
type order struct {
	terms    trader.Request // the last that the venue confirmed
	id       book.OrderID
	filled   book.Qty
	open     bool
	rejected bool
}

// checkOrders follows each order through its reports.
func (f *findings) checkOrders(h *trader.History) {
	orders := map[trader.ID]*order{}
	for i := range h.Reports {
		report := &h.Reports[i]
		if report.TurnedAway() && report.Kind != book.Rejected || report.Kind == book.MassCanceled {
			continue // neither says how an order stands
		}
		request := h.Request(report.ClOrdID)
		o := orders[request.Order]
		if o == nil {
			o = &order{}
			orders[request.Order] = o
		}
		if rule := cmp.Or(o.apply(&report.Execution, request), o.compare(&report.Execution)); rule != "" {
			f.add(rule, h.CompID, "the order stands at %+v after %+v", *o, *report)
		}
	}
}

// apply returns the rule that the step itself breaks, if any.
func (o *order) apply(e *trader.Execution, request trader.Request) Rule {
	wasOpen := o.open
	switch e.Kind {
	case book.Accepted:
		o.terms, o.id, o.open = request, e.OrderID, true
		return ""
	case book.Rejected:
		o.rejected = true
		return ""
	case book.Traded:
		o.filled += e.LastQty
		o.open = o.filled < o.terms.Qty
	case book.Replaced:
		o.terms = request
	case book.Triggered:
	case book.Canceled, book.Expired:
		o.open = false
	default:
		return ""
	}
	switch {
	case !wasOpen:
		return NotOpen
	case o.filled > o.terms.Qty:
		return Overfill
	case e.Kind == book.Traded && o.terms.Priced() && direction(o.terms.Side)*int(e.LastPx-o.terms.Price) > 0:
		return ThroughLimit
	}
	return ""
}

// compare returns the rule that is broken if the report does not describe the order.
func (o *order) compare(e *trader.Execution) Rule {
	var leaves book.Qty
	if o.open {
		leaves = o.terms.Qty - o.filled
	}
	switch {
	case o.rejected && (o.id != 0 || e.OrderID != 0):
		return RejectedAndLive
	case e.Reason == book.UnknownOrder && !o.open: // the venue may forget an order that is closed
		return ""
	case e.OrderID != o.id:
		return WrongOrder
	case o.id == 0 || e.Kind == book.CancelRejected || e.Kind == book.ReplaceRejected:
		return ""
	case e.Symbol != o.terms.Symbol || e.Side != o.terms.Side || e.Price != o.terms.Price || e.Qty != o.terms.Qty,
		e.CumQty != o.filled || e.LeavesQty != leaves:
		return WrongOrder
	}
	return ""
}

func direction(side book.Side) int {
	if side == book.Buy {
		return 1
	}
	return -1
}
