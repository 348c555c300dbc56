package standby

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func TestAViewHasTheDepthAndTheLatestTradesEvenFromASnapshot(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		for range 130 {
			s.submit(s.order(book.Buy, 2), s.order(book.Sell, 2))
		}
		s.submit(s.order(book.Sell, 7), s.order(book.Sell, 1), s.order(book.Buy, 3))
		b := s.start()
		if b.Status().Seq < 2*MaxTrades {
			s.Fatal("there was no snapshot")
		}
		s.must(b.Settle(s.Context()))

		want := View{Seq: a.Status().Seq, Asks: []Level{{Price: decimal.One, Qty: 5 * decimal.One, Orders: 2}}}
		want.Trades = []Trade{{ID: 131, Price: decimal.One, Qty: 3 * decimal.One, Bought: true}}
		for id := book.TradeID(130); len(want.Trades) < MaxTrades; id-- {
			want.Trades = append(want.Trades, Trade{ID: id, Price: decimal.One, Qty: 2 * decimal.One})
		}
		records := len(s.log.Records(commandsStream))
		for _, r := range []*replica{a, b} {
			view, err := r.View(s.Context(), "X", 10)
			s.must(err)
			if diff := cmp.Diff(want, view, cmpopts.IgnoreFields(Trade{}, "Time")); diff != "" {
				s.Errorf("%s:\n%s", r.Name, diff)
			}
		}
		if len(s.log.Records(commandsStream)) != records {
			s.Error("a view appended a command")
		}
	})
}

func TestAViewShowsNothingThatIsNotPublished(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		s.trade(1)
		a.deaf.Store(true)
		s.trade(1)
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		if view, err := a.View(ctx, "X", 10); !errors.Is(err, context.DeadlineExceeded) || view.Trades != nil {
			s.Errorf("got %+v, %v", view, err)
		}
	})
}

func TestABustedTradeIsMarked(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		s.submit(s.order(book.Buy, 1), s.order(book.Sell, 1), s.order(book.Buy, 2), s.order(book.Sell, 2))
		var legs []book.Event
		for _, ev := range s.events() {
			if ev.Kind == book.Traded && ev.TradeID == 2 {
				legs = append(legs, ev)
			}
		}
		s.submit(book.Command{Kind: book.Bust, Symbol: []byte("X"), Control: &book.Control{ID: "1", Operator: "desk", TradeID: 2, Legs: legs}})
		view, err := a.View(s.Context(), "X", 1)
		s.must(err)
		if len(view.Trades) != 2 || !view.Trades[0].Busted || view.Trades[1].Busted {
			s.Errorf("trades %+v", view.Trades)
		}
		s.published()
	})
}
