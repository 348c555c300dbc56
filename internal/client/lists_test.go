package client

import (
	"strings"
	"testing"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

func TestListsReadAlikeInEveryDialect(t *testing.T) {
	bid := fix.Level{Side: book.Buy, Price: 10.5 * decimal.One, Qty: 1200 * decimal.One, Orders: 2}
	offer := fix.Level{Side: book.Sell, Price: 11 * decimal.One, Qty: decimal.One, Orders: 1}
	trade := fix.Trade{ID: 7, Price: 11 * decimal.One, Qty: 3 * decimal.One, Taker: book.Buy}
	levels := fix.AppendLastTrade(fix.AppendLevel(fix.AppendLevel(fix.AppendLevel(nil, bid), offer), offer), trade)
	changes := fix.AppendLevelUpdate(fix.AppendLevelUpdate(nil, fix.NewLevel, "X", bid), fix.DeleteLevel, "X", offer)
	changes = fix.AppendBust(fix.AppendTrade(changes, "X", trade), "X", trade)
	for _, d := range fix.Dialects {
		e, query := fix.NewEncoder(d, "V", "M", fix.Millis), &fix.Query{Kind: fix.ListQuery, ID: []byte("q")}
		if d == fix.FIX42 {
			query.Kind = fix.DefinitionQuery
		}
		list := e.AppendInstruments(nil, 1, query, []fix.Instrument{{Symbol: "X\x1b", Tick: decimal.One / 2, Lot: decimal.One}}, 0)
		for want, wire := range map[string][]byte{
			"Book X is empty": e.AppendSnapshot(nil, 1, "m", "X", nil, 0),
			"Book X\n" +
				"  Orders  Size   Bid  Offer  Size  Orders\n" +
				"       2  1200  10.5     11     1       1\n" +
				"                         11     1       1\n" +
				"Last Trade 3 @ 11 Time=00:00:00.000 Taker=Buyer": e.AppendSnapshot(nil, 1, "m", "X", levels, 4),
			"X Bid 1200 @ 10.5 Orders=2\nX Offer @ 11 is gone\nX Trade 3 @ 11 ID=7 Time=00:00:00.000 Taker=Buyer\n" +
				"X BUSTED Trade 3 @ 11 ID=7": e.AppendIncrement(nil, 1, "m", changes, 4),
			`"X\x1b"      tick 0.5, lot 1`: list,
		} {
			if got := parseMessage(wire).String(); got != want {
				t.Errorf("%s: got\n%s\nwant\n%s", d, got, want)
			}
		}
		for word, kind := range map[string]book.EventKind{"TRIGGERED": book.Triggered, "BUSTED": book.Busted, "ExecType=New": book.Accepted} {
			wire := e.AppendReport(nil, 1, &book.Event{Kind: kind, Handling: book.Handling{StopPx: 1}})
			if got := parseMessage(wire).String(); !strings.HasPrefix(got, "ExecutionReport "+word) {
				t.Errorf("%s: got %s, want %s", d, got, word)
			}
		}
	}
}
