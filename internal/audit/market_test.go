package audit

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/when"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/decimal"
	"fixvenue/spec/record"
)

// second is a time in the scripted day. A script's commands are a second apart, from 1.
func second(n int) book.Time { return book.Time(1_799_020_800+n) * 1e9 }

// play publishes what a book makes of some commands. Each Probe comes from a new engine.
func play(t *testing.T, commands ...book.Command) Records {
	t.Helper()
	log, err := disklog.Open(t.TempDir(), sequencer.Streams(1))
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	market, appender, epoch := book.New(0), sequencer.NewAppender(log, sequencer.Stream{Topic: sequencer.Events}), book.Epoch(1)
	for i, cmd := range commands {
		if cmd.Seq, cmd.Time = book.SeqNum(i+1), second(i+1); cmd.Kind == book.Probe {
			epoch++
		}
		batch := record.Batch{Epoch: epoch, First: market.Events() + 1}
		for _, ev := range market.Apply(&cmd, nil) {
			batch.Items = record.AppendEvent(batch.Items, &ev)
		}
		_, err = appender.Append(t.Context(), batch)
		check(t, err)
	}
	opened := store.Over(log, store.Source{Config: &config.Venue{Shards: 1, DataDir: t.TempDir()}, IndexDir: t.TempDir()})
	return Records{Store: opened}
}

func logon(session, firm string) book.Command {
	return book.Command{Kind: book.Logon, Session: []byte(session), Control: &book.Control{Firm: firm}}
}

func limit(session, id string, side book.Side, qty book.Qty, handling book.Handling) book.Command {
	cmd := book.Command{
		Kind: book.NewOrder, Session: []byte(session), Symbol: []byte("X"), ClOrdID: []byte(id), Side: side, OrdType: book.LimitOrder,
		TimeInForce: book.GTC, Price: decimal.One, Qty: qty * decimal.One, Handling: handling, Request: book.RequestID{MsgSeqNum: uint64(id[0])},
	}
	if handling.StopPx != 0 {
		cmd.OrdType = book.StopLimitOrder
	}
	return cmd
}

func expectRows(t *testing.T, rows []map[string]string, columns string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		var cells []string
		for column := range strings.FieldsSeq(columns) {
			cells = append(cells, cmp.Or(strings.TrimSuffix(strings.TrimPrefix(row[column], "2027-01-04T00:00:"), ".000000000Z"), "-"))
		}
		got = append(got, strings.Join(cells, " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n%s\nwant\n%s", columns, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestMarketControlsInEveryAnswer(t *testing.T) {
	iceberg := limit("A", "ice", book.Buy, 10, book.Handling{MaxFloor: 2 * decimal.One})
	iceberg.Memo = []byte("453=2\x01448=algo\x01452=122\x01448=desk\x01452=122\x01")
	leg := func(session string, order book.OrderID, side book.Side) book.Event {
		return book.Event{Session: []byte(session), Symbol: []byte("X"), OrderID: order, Side: side, TradeID: 1, LastPx: decimal.One, LastQty: decimal.One, Maker: order == 1}
	}
	r := play(t,
		book.Command{Kind: book.List, Symbol: []byte("X"), TickSize: 1, LotSize: decimal.One},
		logon("A", "OLD"), logon("B", "BOLT"),
		iceberg, // 4
		limit("B", "stop", book.Sell, 1, book.Handling{StopPx: decimal.One}),
		logon("A", "NEW"),
		limit("B", "hit", book.Sell, 1, book.Handling{}), // 7
		book.Command{Kind: book.Probe, Memo: []byte(`{"Cutover":{"Time":"2027-01-04T00:00:08Z","Epoch":2,"From":"a","To":"b","Cause":"rotation","Gap":2000000}}`)},
		book.Command{Kind: book.Bust, Control: &book.Control{ID: "1", Operator: "ops", Comment: "in error", TradeID: 1, Legs: []book.Event{leg("B", 3, book.Sell), leg("A", 1, book.Buy)}}},
		book.Command{Kind: book.Kill, Control: &book.Control{ID: "2", Operator: "risk", Comment: "runaway", Firm: "NEW"}},
		book.Command{Kind: book.SetState, Symbol: []byte("X"), Control: &book.Control{ID: "3", Operator: "ops", State: book.Halted}},
		book.Command{Kind: book.Probe},
	)
	ctx := t.Context()
	export := func(write func(context.Context, io.Writer, sheet.Format, Export) (int, error), scope Scope) []map[string]string {
		return table(t, func(w io.Writer) (int, error) { return write(ctx, w, sheet.CSV, Export{Scope: scope}) })
	}
	const columns = "time event_type member decision_maker receipt_time priority_time displayed_quantity"
	expectRows(t, export(r.WriteOrders, Scope{Firms: []string{"OLD"}}), columns, "04 NEWO OLD algo|desk 04 04 2")
	for _, from := range []book.Time{0, second(6)} {
		expectRows(t, export(r.WriteOrders, Scope{Firms: []string{"NEW"}, Span: when.Span{From: from}}), columns,
			"07 PARF NEW algo|desk 04 04 1", "07 PARF NEW algo|desk 04 07 2", "09 BUST NEW algo|desk 04 07 2", "10 CAMO NEW algo|desk 04 07 0")
	}
	expectRows(t, export(r.WriteOrders, Scope{Sessions: []string{"B"}, Span: when.Span{To: second(8)}}), "cl_ord_id event_type priority_time displayed_quantity",
		"stop NEWO 05 0", "hit NEWO 07 1", "hit FILL 07 0", "stop TRIG 07 1", "stop FILL 07 0")
	expectRows(t, export(r.WriteTrades, Scope{Span: when.Span{To: second(8)}}), "trade_id status bust_time", "1 busted 09", "2 executed -")
	expectRows(t, export(r.WriteRatios, Scope{}), "member orders trades ratio_by_count cancels_left_out busts", "BOLT 2 2 0.00 0 1", "NEW 0 2 -1.00 1 1", "OLD 1 0 - 0 0")

	expectRows(t, table(t, func(w io.Writer) (int, error) {
		return r.WriteTimeline(ctx, w, sheet.CSV, Scope{Span: when.Span{From: second(2)}})
	}), "time what details",
		"08 cutover shard 0: rotation from a to b, after 2ms without publishing, in epoch 2",
		"09 outcome bust of trade 1 in X, by ops: in error",
		"10 outcome kill switch on NEW, orders canceled: 1, by risk: runaway",
		"11 market X is halted",
		"11 outcome X set to halted, by ops: no reason given",
		"12 cutover shard 0: an engine takes over, in epoch 3")

	trails, err := r.Order(ctx, "ice", Scope{})
	if check(t, err); len(trails) != 1 || len(trails[0].Steps) != 5 {
		t.Fatalf("the trails are %+v", trails)
	}
	for i, want := range map[int]string{3: "with firm BOLT (session B, order 3); 8 left; by ops: in error", 4: "by risk: runaway"} {
		if got := trails[0].Steps[i].Summary; !strings.HasSuffix(got, want) {
			t.Errorf("step %d is %q", i, got)
		}
	}
}

func TestRatiosCountOnlyTheCancelsThatAMemberIsAnswerableFor(t *testing.T) {
	immediate := limit("A", "ioc", book.Buy, 3, book.Handling{})
	immediate.TimeInForce = book.IOC
	r := play(t,
		book.Command{Kind: book.List, Symbol: []byte("X"), TickSize: 1, LotSize: decimal.One},
		logon("A", "ACME"), immediate,
		limit("A", "rests", book.Buy, 10, book.Handling{}),
		limit("A", "self", book.Sell, 10, book.Handling{SelfTrade: book.CancelOldest}),
	)
	rows := table(t, func(w io.Writer) (int, error) { return r.WriteRatios(t.Context(), w, sheet.CSV, Export{}) })
	expectRows(t, rows, "new cancels orders order_volume cancels_left_out", "3 1 4 26 1")
}

func TestSettingsShowNoPasswordHash(t *testing.T) {
	hash := "$2a$10$" + strings.Repeat("x", 53)
	kind, details := happening(&store.Entry{Entry: record.Entry{Kind: record.Setting, Data: []byte(`{"key":"member/A/password_hash","value":"` + hash + `","operator":"ops"}`)}})
	if kind != Operator || details != `member/A/password_hash set to "***", by ops: no reason given` {
		t.Errorf("%s: %s", kind, details)
	}
}
