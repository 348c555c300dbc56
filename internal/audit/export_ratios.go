package audit

import (
	"cmp"
	"context"
	"io"
	"math/big"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/decimal"
)

var ratioColumns = []string{
	"date", "member", "symbol", "new", "replaces", "cancels", "orders", "trades", "ratio_by_count",
	"order_volume", "trade_volume", "ratio_by_volume", "cancels_left_out", "refused", "busts",
}

// activity is one member's day in one instrument. Volumes can pass 64 bits.
type activity struct {
	entered, replaces, cancels, trades, leftOut, refused, busts int64
	ordered, traded, scratch                                    big.Int
}

// WriteRatios writes the order-to-trade ratios of each day, member and instrument, and returns how many rows.
func (r Records) WriteRatios(ctx context.Context, out io.Writer, format sheet.Format, x Export) (rows int, err error) {
	w := sheet.New(out, format, x.In(0).Location(), ratioColumns...)
	days := daily[activity]{span: x.Span, write: func(date string, key [2]string, a *activity) error {
		rows++
		w.Word(date)
		w.String(key[0])
		w.String(cmp.Or(key[1], "(other)"))
		a.write(w)
		return w.End()
	}}
	listed := map[string]bool{}
	err = r.orderEvents(ctx, x, func(ev *store.Event, before, _ *standing) error {
		symbol := ev.Symbol
		if known := listed[string(symbol)]; !known && changesOrder(&ev.Event) {
			listed[string(symbol)] = true
		} else if !known && (ev.Reason == book.UnknownSymbol || len(days.rows) >= maxDailyRows) {
			symbol = nil // a member can make up any number of these
		}
		days.row(ev.Time, ev.Firm, symbol).count(&ev.Event, before)
		return days.err
	})
	if err == nil {
		err = days.finish()
	}
	return rows, cmp.Or(err, w.Flush())
}

func (a *activity) count(ev *book.Event, before *standing) {
	add := func(sum *big.Int, qty book.Qty) { sum.Add(sum, a.scratch.SetInt64(int64(qty))) }
	switch {
	case ev.Kind == book.Accepted:
		a.entered++
		add(&a.ordered, ev.Qty)
	case ev.Kind == book.Replaced:
		a.replaces++
		add(&a.ordered, before.leaves)
		add(&a.ordered, ev.LeavesQty)
	case ev.Kind == book.Canceled && !countsAsOrder(ev):
		a.leftOut++
	case ev.Kind == book.Canceled:
		a.cancels++
		add(&a.ordered, ev.Qty-ev.CumQty)
	case ev.Kind == book.Traded:
		a.trades++
		add(&a.traded, ev.LastQty)
	case ev.Kind == book.Busted:
		a.busts++
	case refusesRequest(ev):
		a.refused++
	}
}

// countsAsOrder is true of the cancels that RTS 9 counts: a member's own messages, and the rest of an IOC or a FOK.
func countsAsOrder(cancel *book.Event) bool {
	immediate := cancel.TimeInForce == book.IOC || cancel.TimeInForce == book.FOK
	return askedFor(cancel) || immediate && cancel.Reason != book.Disconnected && cancel.Reason != book.Killed
}

func (a *activity) write(w *sheet.Writer) {
	orders := a.entered + 2*a.replaces + a.cancels // a replace withdraws one order and enters another
	for _, count := range [...]int64{a.entered, a.replaces, a.cancels, orders, a.trades} {
		w.Count(count)
	}
	w.Word(ratio(big.NewInt(orders), big.NewInt(a.trades)))
	for _, volume := range [...]*big.Int{&a.ordered, &a.traded} {
		exact := new(big.Rat).SetFrac(volume, big.NewInt(decimal.One)).FloatString(decimal.Places)
		w.Word(strings.TrimSuffix(strings.TrimRight(exact, "0"), "."))
	}
	w.Word(ratio(&a.ordered, &a.traded))
	for _, count := range [...]int64{a.leftOut, a.refused, a.busts} {
		w.Count(count)
	}
}

// ratio is orders over trades, less one, as RTS 9 has it. With no trades there is none.
func ratio(orders, trades *big.Int) string {
	if trades.Sign() == 0 {
		return ""
	}
	return new(big.Rat).SetFrac(new(big.Int).Sub(orders, trades), trades).FloatString(2)
}
