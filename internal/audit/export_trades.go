package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"fixvenue/book"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/record"
)

var tradeColumns = []string{
	"time", "shard", "sequence", "trade_id", "symbol", "price", "quantity", "aggressor",
	"buyer", "buyer_session", "buyer_order_id", "buyer_cl_ord_id", "seller", "seller_session", "seller_order_id", "seller_cl_ord_id",
	"short_sale", "status", "bust_time",
}

// WriteTrades writes a row for each trade that has a side in the export, and returns how many. A trade is marked
// as busted even if that came after the export's end.
func (r Records) WriteTrades(ctx context.Context, out io.Writer, format sheet.Format, x Export) (rows int, err error) {
	busts := map[book.TradeID]book.Time{}
	err = r.eachEvent(ctx, store.Query{From: x.From, Sessions: []string{""}, Partial: r.Partial}, func(ev *store.Event) error {
		if ev.Kind == book.Controlled && ev.Answers == book.Bust && ev.Reason == 0 {
			busts[ev.TradeID] = ev.Time
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	w := sheet.New(out, format, x.In(0).Location(), tradeColumns...)
	takers := make([]record.Items, r.Store.Shards()) // each shard's last, which comes just before its maker
	var taker book.Event
	err = merge(r.shards(ctx, store.Query{From: x.From, To: x.To, Partial: r.Partial}), func(maker *store.Event) error {
		if maker.Kind != book.Traded {
			return nil
		} else if !maker.Maker {
			takers[maker.Shard] = record.AppendEvent(takers[maker.Shard][:0], &maker.Event)
			return nil
		}
		items := takers[maker.Shard]
		item, err := items.Next()
		if err = cmp.Or(err, record.DecodeEvent(item, &taker)); err != nil || taker.TradeID != maker.TradeID {
			return fmt.Errorf("the events have only one side of trade %d; run `fixvenue audit verify`", maker.TradeID)
		}
		if !x.has(&taker) && !x.has(&maker.Event) {
			return nil
		}
		rows++
		writeTrade(w, &taker, maker, busts[maker.TradeID])
		return w.End()
	})
	return rows, cmp.Or(err, w.Flush())
}

func writeTrade(w *sheet.Writer, taker *book.Event, maker *store.Event, busted book.Time) {
	buyer, seller := taker, &maker.Event
	if maker.Side == book.Buy {
		buyer, seller = seller, buyer
	}
	w.Time(maker.Time)
	w.Count(int64(maker.Shard))
	w.ID(uint64(maker.Seq))
	w.ID(uint64(maker.TradeID))
	w.Text(maker.Symbol)
	w.Decimal(int64(maker.LastPx))
	w.Decimal(int64(maker.LastQty))
	w.Word(either(buyer == taker, "buyer", "seller"))
	for _, side := range [...]*book.Event{buyer, seller} {
		w.Text(side.Firm)
		w.Text(side.Session)
		w.ID(uint64(side.OrderID))
		w.Text(side.ClOrdID)
	}
	w.Word(either(seller.Side == book.Sell, "no", either(seller.Side == book.SellShort, "yes", "exempt")))
	w.Word(either(busted == 0, "executed", "busted"))
	w.Time(busted)
}
