package checker_test

import (
	"slices"
	"testing"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
)

func testServices(t *testing.T, histories []*trader.History, subscriber, copies *trader.History) {
	t.Helper()
	careful := histories[len(histories)-1]
	check := func(doctor func(own, subscriber, copies *forgery)) []checker.Breach {
		o, s, c := forge(careful), forge(subscriber), forge(copies)
		doctor(o, s, c)
		return slices.Concat(checker.CheckCopies(&c.History, &o.History), checker.CheckPrints(&s.History, 2, histories),
			checker.CheckDisconnects(append(slices.Clone(histories[:len(histories)-1]), &o.History), sandbox.Careful))
	}
	t.Run("honest services", func(t *testing.T) {
		if breaches := check(func(_, _, _ *forgery) {}); len(breaches) > 0 {
			t.Errorf("got %v", breaches)
		}
	})
	t.Run("the venue heeds the rarer terms", func(t *testing.T) {
		reasons, kinds := map[book.Reason]bool{}, map[book.EventKind]bool{}
		for _, h := range histories {
			for _, r := range h.Reports {
				reasons[r.Reason], kinds[r.Kind] = true, true
			}
		}
		if !kinds[book.Triggered] || !reasons[book.WouldTake] || !reasons[book.SelfTradePrevented] || !reasons[book.CanceledInMass] || !reasons[book.Disconnected] {
			t.Errorf("got only the reports %v and the reasons %v", kinds, reasons)
		}
	})
	for _, c := range []struct {
		name   string
		want   checker.Rule
		doctor func(own, subscriber, copies *forgery)
	}{
		{"a copy is lost", checker.CopyDiffers, func(_, _, c *forgery) { c.drop(book.Traded) }},
		{"the last copy is lost", checker.CopyDiffers, func(_, _, c *forgery) { c.Reports = c.Reports[:len(c.Reports)-1] }},
		{"a copy has another price", checker.CopyDiffers, func(_, _, c *forgery) { c.first(book.Traded).LastPx++ }},
		{"another firm's report is copied", checker.CopyDiffers, func(_, _, c *forgery) { c.Reports = append(c.Reports, histories[1].Reports[0]) }},
		{"a trade is not printed", checker.MarketDataDiffers, func(_, s, _ *forgery) { s.Prints = s.Prints[1:] }},
		{"a trade is printed twice", checker.MarketDataDiffers, func(_, s, _ *forgery) { s.Prints = append(slices.Clone(s.Prints), s.Prints[0]) }},
		{"orders are canceled with no disconnect", checker.CanceledInError, func(o, _, _ *forgery) { o.Connections = o.Connections[1:] }},
		{"an order outlives a connection", checker.NotCanceled, func(o, _, _ *forgery) {
			late := o.echo(book.Canceled)
			o.Requests = append(o.Requests, trader.Request{Order: 1, Sent: o.Reports[len(o.Reports)-2].At})
			late.ClOrdID, late.OrigClOrdID = trader.ID(len(o.Requests)), 1
		}},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, check(c.doctor), c.want) })
	}
}
