package session

import (
	"bytes"
	"context"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// findTrade returns a trade's legs for a Bust. A book remembers no trades, so they are read back from the events,
// in ever longer stretches from the end: the cost is in proportion to what has happened since.
func (f *feed) findTrade(ctx context.Context, id book.TradeID) ([]book.Event, error) {
	first, err := sequencer.First(ctx, f.keeper.Log, f.stream)
	if err != nil {
		return nil, err
	}
	end, err := f.keeper.Log.End(ctx, f.stream)
	if err != nil {
		return nil, err
	}
	for width, passed := sequencer.Offset(64), 0; ; width *= 4 {
		search := tradeSearch{id: id}
		from := max(first, end-width)
		if err := sequencer.Follow(ctx, f.keeper.Log, f.stream, from, end, search.read); err != nil {
			return nil, err
		}
		if len(search.legs) == 2 {
			return search.legs, nil
		}
		if search.sawEarlier {
			passed++ // once is not proof, since a deposed engine may have repeated an earlier trade
		}
		if from == first || passed == 2 {
			return nil, Refusal{book.UnknownTrade}
		}
	}
}

type tradeSearch struct {
	id         book.TradeID
	legs       []book.Event
	latest     [2]book.ExecID // of each leg's order
	sawEarlier bool
}

// read needs no filter: every engine gives the same events, so a record that does not count only repeats others.
func (t *tradeSearch) read(rec sequencer.Record) error {
	batch, err := record.DecodeBatch(rec.Data)
	if err != nil {
		return err
	}
	var ev book.Event
	for len(batch.Items) > 0 {
		if err := batch.Items.NextEvent(&ev); err != nil {
			return err
		}
		t.sawEarlier = t.sawEarlier || ev.Kind == book.Traded && ev.TradeID < t.id
		if ev.Kind == book.Traded && ev.TradeID == t.id && (len(t.legs) == 0 || len(t.legs) == 1 && t.legs[0].Maker != ev.Maker) {
			t.legs = append(t.legs, ev)
		}
		t.update(&ev)
	}
	return nil
}

func (t *tradeSearch) update(ev *book.Event) {
	switch ev.Kind {
	case book.Traded, book.Replaced, book.Canceled, book.Expired, book.Busted:
	default:
		return
	}
	for i := range t.legs {
		if leg := &t.legs[i]; ev.OrderID == leg.OrderID && ev.ExecID > t.latest[i] {
			t.latest[i] = ev.ExecID
			leg.ClOrdID, leg.Memo, leg.TimeInForce, leg.Handling = bytes.Clone(ev.ClOrdID), bytes.Clone(ev.Memo), ev.TimeInForce, ev.Handling
			leg.Status, leg.Price, leg.Qty, leg.CumQty, leg.LeavesQty, leg.AvgPx = ev.Status, ev.Price, ev.Qty, ev.CumQty, ev.LeavesQty, ev.AvgPx
		}
	}
}
