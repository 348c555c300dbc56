package checker

import (
	"iter"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
	"fixvenue/spec/decimal"
)

// checkIDs holds ExecIDs and OrderIDs unique across the venue.
func (f *findings) checkIDs(histories []*trader.History) {
	execIDs, orderIDs := map[book.ExecID]bool{}, map[book.OrderID]bool{}
	for compID, report := range reports(histories) {
		if report.ExecID != 0 && execIDs[report.ExecID] {
			f.add(ExecIDReused, compID, "%+v", *report)
		}
		execIDs[report.ExecID] = true
		if report.Kind == book.Accepted {
			if orderIDs[report.OrderID] {
				f.add(OrderIDReused, compID, "%+v", *report)
			}
			orderIDs[report.OrderID] = true
		}
	}
}

// deal is what the two sides of a trade must agree on.
type deal struct {
	symbol string
	price  book.Price
	qty    book.Qty
}

// checkTrades wants a seller for every buyer. FIX 4.2 has no trade ID, so fills are balanced by their terms, and also
// paired where both sides have one.
func (f *findings) checkTrades(histories []*trader.History) {
	balance, first := map[deal]int{}, map[book.TradeID]*trader.Report{}
	dealOf := func(r *trader.Report) deal { return deal{r.Symbol, r.LastPx, r.LastQty} }
	for compID, report := range reports(histories) {
		if report.Kind != book.Traded {
			continue
		}
		balance[dealOf(report)] += direction(report.Side)
		switch other := first[report.TradeID]; {
		case report.TradeID == 0:
		case other == nil:
			first[report.TradeID] = report
		case dealOf(other) != dealOf(report) || direction(other.Side) == direction(report.Side) || other.Maker == report.Maker:
			f.add(OneSidedTrade, compID, "%+v is not the other side of %+v", *report, *other)
		}
	}
	for compID, report := range reports(histories) {
		if d := dealOf(report); report.Kind == book.Traded && balance[d] != 0 {
			f.add(OneSidedTrade, compID, "buys less sells of %s %s at %s is %d",
				decimal.Format(int64(d.qty)), d.symbol, decimal.Format(int64(d.price)), balance[d])
			delete(balance, d)
		}
	}
}

// reports yields every report with the CompID of its trader.
func reports(histories []*trader.History) iter.Seq2[string, *trader.Report] {
	return func(yield func(string, *trader.Report) bool) {
		for _, h := range histories {
			for i := range h.Reports {
				if !yield(h.CompID, &h.Reports[i]) {
					return
				}
			}
		}
	}
}
