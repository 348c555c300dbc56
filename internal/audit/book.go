package audit

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
)

// Point is a place in a shard's history: just after a command, or after every command up to a time.
type Point struct {
	Seq  book.SeqNum // zero for Time
	Time book.Time
}

func (p Point) reaches(seq book.SeqNum, at book.Time) bool {
	if p.Seq != 0 {
		return seq <= p.Seq
	}
	return at <= p.Time
}

// Book is an instrument's book as it stood.
type Book struct {
	Symbol string
	Shard  int
	Last   Point // the last command applied
	Final  bool  // the records have no later command
	State  book.TradingState
	market *book.Market
}

// Book replays an instrument's shard from the last snapshot before a point.
func (r Records) Book(ctx context.Context, symbol string, at Point) (*Book, error) {
	shards := make([]int, r.Store.Shards())
	for shard := range shards {
		shards[shard] = shard
	}
	if r.Config != nil {
		if i := slices.IndexFunc(r.Config.Instruments, func(in config.Instrument) bool { return in.Symbol == symbol }); i >= 0 {
			likely := min(r.Config.Instruments[i].Shard, len(shards)-1) // the file may have changed since the listing
			shards[0], shards[likely] = likely, 0
		}
	}
	for _, shard := range shards {
		b, err := r.replay(ctx, shard, at)
		if err != nil {
			return nil, err
		}
		var listed bool
		if b.State, listed = b.market.State([]byte(symbol)); !listed {
			continue
		}
		if b.Symbol = symbol; b.Last.Seq < at.Seq {
			return nil, mistake("%s has no command %d: the last on its shard is %d", symbol, at.Seq, b.Last.Seq)
		}
		return b, nil
	}
	return nil, mistake("%s was not listed at that point; check the time, and the symbol's spelling and capitals", symbol)
}

func (r Records) replay(ctx context.Context, shard int, at Point) (*Book, error) {
	replica, err := r.Store.Replica(ctx, shard, at.reaches)
	if err != nil {
		return nil, err
	}
	commands := replica.Commands
	b := &Book{Shard: shard, Last: Point{commands.Seq, commands.Clock}, Final: true, market: replica.Market}
	apply := func(cmd *book.Command) {
		if b.Final = b.Final && at.reaches(cmd.Seq, cmd.Time); b.Final {
			b.market.Stream(cmd, func([]book.Event) {})
			b.Last = Point{cmd.Seq, cmd.Time}
		}
	}
	err = sequencer.CatchUp(ctx, r.Store, sequencer.Stream{Topic: sequencer.Commands, Shard: shard}, commands.Next, func(rec sequencer.Record) error {
		if err := commands.Read(rec, apply); err != nil || b.Final {
			return err
		}
		return store.Stop
	})
	if errors.Is(err, store.Stop) {
		err = nil
	}
	return b, err
}

// WriteOrders writes the bids and then the asks, each in the order in which they would trade, and then the stops
// that are waiting. depth bounds the prices on each side, unless it is zero. It returns how many it wrote.
func (b *Book) WriteOrders(out io.Writer, format sheet.Format, depth int) (count int, err error) {
	w := sheet.New(out, format, time.UTC, "queue", "price", "shown", "hidden", "firm", "session", "order_id", "cl_ord_id", "side", "time_in_force", "stop_px")
	write := func(queue string, ev *book.Event, shown book.Qty) {
		w.Word(queue)
		w.Amount(int64(ev.Price))
		w.Decimal(int64(shown))
		w.Decimal(int64(ev.LeavesQty - shown))
		w.Text(ev.Firm)
		w.Text(ev.Session)
		w.ID(uint64(ev.OrderID))
		w.Text(ev.ClOrdID)
		w.String(code(message.Side, ev.Side))
		w.String(code(message.TimeInForce, ev.TimeInForce))
		w.Amount(int64(ev.StopPx))
		count, _ = count+1, w.End() // Flush reports a failure
	}
	levels, price := map[string]int{}, book.Price(0)
	for ev, shown := range b.market.Resting([]byte(b.Symbol)) {
		queue := "ask"
		if ev.Side == book.Buy {
			queue = "bid"
		}
		if ev.Price != price || levels[queue] == 0 {
			levels[queue], price = levels[queue]+1, ev.Price
		}
		if depth == 0 || levels[queue] <= depth {
			write(queue, &ev, shown)
		}
	}
	for _, ev := range b.market.Waiting([]byte(b.Symbol)) {
		write("stop", &ev, 0)
	}
	return count, w.Flush()
}

// WriteLevels writes what the market could see, a price to a row. It returns how many it wrote.
func (b *Book) WriteLevels(out io.Writer, format sheet.Format, depth int) (count int, err error) {
	w := sheet.New(out, format, time.UTC, "queue", "price", "shown", "orders")
	bids, asks := b.market.Depth([]byte(b.Symbol), depth)
	for side, levels := range [][]book.Level{bids, asks} {
		for _, level := range levels {
			w.Word([]string{"bid", "ask"}[side])
			w.Decimal(int64(level.Price))
			w.Decimal(int64(level.Qty))
			w.Count(level.Orders)
			_ = w.End() // Flush reports a failure
		}
	}
	return len(bids) + len(asks), w.Flush()
}
