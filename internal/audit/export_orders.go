package audit

import (
	"cmp"
	"context"
	"io"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
)

var orderColumns = []string{
	"time", "shard", "sequence", "event_id", "event_type", "event", "reason", "member", "session", "account", "client", "decision_maker",
	"executor", "capacity", "symbol", "order_id", "cl_ord_id", "orig_cl_ord_id", "receipt_time", "priority_time", "side", "order_type",
	"validity", "expire_time", "price", "stop_price", "quantity", "remaining_quantity", "displayed_quantity", "minimum_quantity",
	"status", "post_only", "self_trade_prevention", "traded_quantity", "trade_price", "trade_id", "passive_or_aggressive",
}

// WriteOrders writes a row for each event of each order, and returns how many.
func (r Records) WriteOrders(ctx context.Context, out io.Writer, format sheet.Format, x Export) (rows int, err error) {
	w := sheet.New(out, format, x.In(0).Location(), orderColumns...)
	err = r.orderEvents(ctx, x, func(ev *store.Event, _, now *standing) error {
		rows++
		if ev.Kind == book.Rejected && ev.OrderID != 0 {
			// A duplicate's refusal describes the first order, which it does not touch.
			ev.Event = book.Event{
				Kind: ev.Kind, Seq: ev.Seq, Time: ev.Time, ExecID: ev.ExecID, Reason: ev.Reason, Status: book.StatusRejected,
				Session: ev.Session, Firm: ev.Firm, Symbol: ev.Symbol, ClOrdID: ev.ClOrdID,
			}
		}
		writeEvent(w, ev)
		writeParties(w, &ev.Event)
		w.Text(ev.Symbol)
		w.ID(uint64(orderOf(&ev.Event)))
		w.Text(ev.ClOrdID)
		w.Text(ev.OrigClOrdID)
		w.Time(now.received)
		w.Time(now.priority)
		writeTerms(w, &ev.Event, now)
		w.Amount(int64(ev.LastQty))
		w.Amount(int64(ev.LastPx))
		w.ID(uint64(ev.TradeID))
		w.Word(either(ev.TradeID != 0, either(ev.Maker, "PASV", "AGRE"), "")) //nolint:misspell // RTS 24's code
		return w.End()
	})
	return rows, cmp.Or(err, w.Flush())
}

func writeEvent(w *sheet.Writer, ev *store.Event) {
	if w.Time(ev.Time); ev.Shard == noShard {
		w.Skip(1)
	} else {
		w.Count(int64(ev.Shard))
	}
	w.ID(uint64(ev.Seq))
	w.ID(uint64(ev.ExecID))
	w.Word(eventType(&ev.Event))
	w.Word(deeds[ev.Kind])
	if ev.Reason != 0 {
		w.Word(fix.ReasonOf(ev.Reason).Code)
	} else {
		w.Word(either(ev.Shard == noShard, "MESSAGE_REJECTED", ""))
	}
}

// eventType is the code in RTS 24, or the venue's own where that has none.
func eventType(ev *book.Event) string {
	switch ev.Kind {
	case book.Traded:
		return either(ev.LeavesQty == 0, "FILL", "PARF")
	case book.Canceled:
		return either(askedFor(ev), "CAME", "CAMO")
	}
	return eventTypes[ev.Kind]
}

func askedFor(cancel *book.Event) bool {
	return cancel.Reason == 0 || cancel.Reason == book.CanceledInMass
}

var eventTypes = [256]string{
	book.Accepted: "NEWO", book.Triggered: "TRIG", book.Replaced: "REME", book.Rejected: "REMO", book.Expired: "EXPI",
	book.CancelRejected: "RJCA", book.ReplaceRejected: "RJRE", book.Busted: "BUST",
}

var (
	// partyColumns are those of PartyRole's client, investment decision maker and executing trader.
	partyColumns = map[string]int{"3": 0, "122": 1, "12": 2}
	// capacities are by OrderCapacity. Rule80A has the same letters for agency and principal, and others for more.
	capacities = map[string]string{"A": "AOTC", "I": "AOTC", "W": "AOTC", "G": "DEAL", "P": "DEAL", "R": "MTCH"}
)

func writeParties(w *sheet.Writer, ev *book.Event) {
	var (
		account, party []byte
		parties        [3][]byte
		capacity       string
	)
	for tag, value := range fix.Fields(ev.Memo) {
		switch tag {
		case message.Account:
			account = value
		case message.OrderCapacity:
			capacity = capacities[string(value)]
		case message.Rule80A:
			if string(value) == "A" || string(value) == "P" {
				capacity = capacities[string(value)]
			}
		case message.PartyID:
			party = value
		case message.PartyRole:
			if i, ok := partyColumns[string(value)]; ok && parties[i] == nil {
				parties[i] = party
			} else if ok {
				parties[i] = slices.Concat(parties[i], []byte("|"), party)
			}
		}
	}
	for _, text := range [...][]byte{ev.Firm, ev.Session, account, parties[0], parties[1], parties[2]} {
		w.Text(text)
	}
	w.Word(capacity)
}

var (
	validities = [256]string{book.Day: "DAVY", book.GTC: "GTCV", book.IOC: "IOCV", book.FOK: "FOKV", book.GTD: "GTSV"}
	selfTrades = [256]string{book.CancelNewest: "cancel newest", book.CancelOldest: "cancel oldest", book.CancelBoth: "cancel both"}
)

func writeTerms(w *sheet.Writer, ev *book.Event, now *standing) {
	w.String(code(message.Side, ev.Side))
	w.String(code(message.OrdType, ev.OrdType))
	w.Word(either(ev.ExpireByDate, "GTDV", validities[ev.TimeInForce]))
	w.Time(max(ev.ExpireTime, 0))
	w.Amount(int64(ev.Price))
	w.Amount(int64(ev.StopPx))
	if w.Amount(int64(ev.Qty)); ev.Kind == book.Rejected || orderOf(ev) != 0 {
		w.Decimal(int64(ev.LeavesQty))
		w.Decimal(int64(now.shown(ev)))
	} else {
		w.Skip(2)
	}
	w.Amount(int64(ev.MinQty))
	w.String(code(message.OrdStatus, ev.Status))
	w.Word(either(ev.PostOnly, "true", "false"))
	w.Word(selfTrades[ev.SelfTrade])
}
