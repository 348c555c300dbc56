package marketdata

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/book"
	"fixvenue/session"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// exchange is a real book, with a desk on it in place of a gateway's.
type exchange struct {
	*testing.T
	desk *Desk

	mu       sync.Mutex
	market   *book.Market
	observer func(*book.Event)
	orders   int
	trades   []string // their IDs
	watches  int
}

func withExchange(t *testing.T, test func(*exchange)) {
	synctest.Test(t, func(t *testing.T) {
		x := &exchange{T: t, market: book.New(0)}
		x.apply(book.Command{Kind: book.List, Symbol: []byte("X"), TickSize: decimal.One, LotSize: decimal.One})
		x.desk = New(x)
		ctx, stop := context.WithCancel(t.Context())
		go x.desk.Run(ctx)
		synctest.Wait()
		test(x)
		stop()
		time.Sleep(maxPause)
	})
}

func (x *exchange) apply(cmd book.Command) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if cmd.Kind == book.Watch {
		x.watches++
	}
	for _, ev := range x.market.Apply(&cmd, nil) {
		if ev.Kind == book.Traded && ev.Maker {
			x.trades = append(x.trades, fmt.Sprint(ev.TradeID))
		}
		if len(ev.Session) == 0 && x.observer != nil {
			x.observer(&ev)
		}
	}
}

func (x *exchange) Observe(observer func(*book.Event)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.observer = observer
}

func (x *exchange) Watch(kind book.CommandKind, symbol string) {
	x.apply(book.Command{Kind: kind, Symbol: []byte(symbol)})
}

func (*exchange) Instrument(symbol string) (session.Instrument, bool) {
	return session.Instrument{}, symbol == "X"
}
func (*exchange) Market() session.Market   { return session.Market{} }
func (*exchange) State() book.TradingState { return book.Open }

func (x *exchange) order(side book.Side, qty, price, shown int) {
	x.orders++
	x.apply(book.Command{
		Kind: book.NewOrder, Session: []byte("A"), Symbol: []byte("X"), ClOrdID: fmt.Append(nil, x.orders), Side: side, OrdType: book.LimitOrder,
		TimeInForce: book.GTC, Qty: book.Qty(qty) * decimal.One, Price: book.Price(price) * decimal.One, Handling: book.Handling{MaxFloor: book.Qty(shown) * decimal.One},
	})
}

func (x *exchange) churn(random *rand.Rand) {
	if random.IntN(3) == 0 {
		for _, side := range []book.Side{book.Buy, book.Sell} {
			x.apply(book.Command{
				Kind: book.Cancel, Session: []byte("A"), Symbol: []byte("X"), Side: side,
				ClOrdID: fmt.Append(nil, "c", random.Uint64()), OrigClOrdID: fmt.Append(nil, x.orders-random.IntN(30)),
			})
		}
		return
	}
	side := random.IntN(2)
	x.order([]book.Side{book.Buy, book.Sell}[side], 4+random.IntN(20), 90+side*8+random.IntN(12), random.IntN(2)*3)
}

// reader is a member that keeps a book from the FIX messages that it is sent.
type reader struct {
	*exchange
	subscriber *Subscriber
	query      fix.Query
	levels     map[[2]string]string // by MDEntryType and price: the size and the number of orders
	printed    []string
	snapshots  int
	bytes      int
}

func (x *exchange) subscribe(depth int, fullRefresh bool) *reader {
	r := &reader{exchange: x, subscriber: x.desk.Subscriber(), query: fix.Query{
		Kind: fix.MarketDataQuery, ID: []byte("r"), Subscription: fix.Subscribe, Symbols: [][]byte{[]byte("X")},
		Depth: depth, FullRefresh: fullRefresh, Bids: true, Offers: true, Trades: true,
	}}
	r.subscriber.Ask(r.query)
	r.read()
	return r
}

// read takes all that there is, and compares the result with the engine's book.
func (r *reader) read() {
	r.Helper()
	encoder := fix.NewEncoder(fix.FIX44, "V", "M", fix.Millis)
	ctx, cancel := context.WithTimeout(r.Context(), 2*maxPause)
	defer cancel()
	for batch, err := r.subscriber.Next(ctx); err == nil; batch, err = r.subscriber.Next(ctx) {
		for _, message := range batch.Messages {
			r.take(message(encoder, nil, 1))
		}
	}
	want := map[[2]string]string{}
	r.mu.Lock()
	bids, asks := r.market.Depth([]byte("X"), r.query.Depth)
	r.mu.Unlock()
	for side, levels := range [][]book.Level{bids, asks} {
		for _, l := range levels {
			want[[2]string{strconv.Itoa(side), decimal.Format(int64(l.Price))}] = fmt.Sprint(decimal.Format(int64(l.Qty)), " ", l.Orders)
		}
	}
	if !maps.Equal(r.levels, want) {
		r.Fatalf("at depth %d\ngot  %v\nwant %v", r.query.Depth, r.levels, want)
	}
}

func (r *reader) take(message []byte) {
	first := 279
	if r.bytes += len(message); len(message) > fix.MaxMessage {
		r.Fatalf("a message of %d bytes", len(message))
	}
	if string(fix.MsgType(message)) == "W" {
		r.levels, first = map[[2]string]string{}, 269
		r.snapshots++
	}
	var entries []map[int]string
	for tag, value := range fix.Fields(message) {
		if tag == first {
			entries = append(entries, map[int]string{279: "0"})
		}
		if len(entries) > 0 {
			entries[len(entries)-1][tag] = string(value)
		}
	}
	for _, e := range entries {
		at := [2]string{e[269], e[270]}
		switch _, known := r.levels[at]; {
		case e[269] == "2":
			r.printed = append(r.printed, e[278])
		case known == (e[279] == "0"):
			r.Fatalf("%v, when the level is %q", e, r.levels[at])
		case e[279] == "2":
			delete(r.levels, at)
		default:
			r.levels[at] = e[271] + " " + e[346]
		}
	}
}

func TestABookRebuiltFromMarketDataEqualsTheEngines(t *testing.T) {
	seed := rand.Uint64()
	t.Log("seed", seed)
	withExchange(t, func(x *exchange) {
		random := rand.New(rand.NewPCG(seed, 0))
		readers := []*reader{x.subscribe(0, false), x.subscribe(1, false), x.subscribe(3, false), x.subscribe(4, true)}
		for range 400 {
			for range random.IntN(12) {
				x.churn(random)
			}
			switch i := random.IntN(40); i {
			case 0:
				x.Watch(book.Watch, "X") // as another gateway would
			case 1:
				readers = append(readers, x.subscribe(random.IntN(4), false))
			default:
				readers[i%len(readers)].read()
			}
		}
		for _, r := range readers[:3] {
			if r.read(); r.snapshots != 1 || len(x.trades) == 0 || fmt.Sprint(r.printed) != fmt.Sprint(x.trades) {
				t.Errorf("%d snapshots, and %d of %d trades", r.snapshots, len(r.printed), len(x.trades))
			}
		}
	})
}

func TestASlowReaderGetsASnapshotInPlaceOfABacklog(t *testing.T) {
	withExchange(t, func(x *exchange) {
		slow, quick := x.subscribe(0, false), x.subscribe(0, false)
		for quick.bytes < 2*maxBacklog {
			for range 500 {
				x.order(book.Buy, 1, 10, 0)
				x.order(book.Sell, 1, 10, 0)
			}
			quick.read()
		}
		x.order(book.Buy, 1, 9, 0)
		if slow.read(); slow.snapshots != 2 || slow.bytes > 1000 || quick.snapshots != 1 {
			t.Errorf("the slow reader had %d snapshots in %d bytes, and the quick one %d", slow.snapshots, slow.bytes, quick.snapshots)
		}
	})
}

func TestADeepBookComesInSeveralMessages(t *testing.T) {
	withExchange(t, func(x *exchange) {
		for price := range 10 * MaxDepth {
			x.order(book.Buy, 1, 1+price, 0)
		}
		if r := x.subscribe(0, false); len(r.levels) != 10*MaxDepth {
			t.Errorf("%d levels", len(r.levels))
		}
	})
}

func (x *exchange) tick(count int, apart time.Duration) {
	for range count {
		x.apply(book.Command{Kind: book.Tick})
		time.Sleep(apart)
	}
}

func TestAWatchLastsAsLongAsItsSubscribers(t *testing.T) {
	withExchange(t, func(x *exchange) {
		r := x.subscribe(0, false)
		x.tick(3*book.WatchTicks, time.Second)
		x.order(book.Buy, 1, 9, 0)
		if r.read(); x.watches != 1 {
			t.Errorf("%d Watches", x.watches)
		}
		r.subscriber.Close()
		x.tick(book.WatchTicks+2, time.Second)
		x.desk.mu.Lock()
		defer x.desk.mu.Unlock()
		if len(x.desk.mirrors) > 0 {
			t.Error("the mirror is still kept")
		}
	})
}

func TestAWatchThatLapsesIsTakenUpAgain(t *testing.T) {
	withExchange(t, func(x *exchange) {
		r := x.subscribe(0, false)
		x.tick(book.WatchTicks+2, 0) // as when the gateway is paused
		x.order(book.Buy, 1, 9, 0)
		if r.read(); r.snapshots != 2 {
			t.Errorf("%d snapshots", r.snapshots)
		}
	})
}
