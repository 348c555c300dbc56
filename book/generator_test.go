package book_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// generator makes commands of every kind. Most are sound and concern recent orders; the rest are wrong somewhere.
type generator struct {
	intN     func(n int) int
	prices   int // how many distinct ones there are
	rarity   int // one command in about this many rolls the day or ends a connection
	now      book.Time
	sent     []book.Command // the orders and replaces so far
	count    int
	calendar book.Calendar
	trades   [][]book.Event // the legs of each
}

func seeded(seed uint64, prices, rarity int) *generator {
	return &generator{intN: rand.New(rand.NewPCG(seed, 0)).IntN, prices: prices, rarity: rarity}
}

func pick[T any](g *generator, options ...T) T { return options[g.intN(len(options))] }

func (g *generator) oneIn(n int) bool { return g.intN(n) == n-1 }

func (g *generator) next() book.Command {
	g.count++
	g.now += book.Time(g.intN(200)) * book.Time(time.Millisecond)
	cmd := book.Command{Session: []byte(pick(g, members...)), Symbol: []byte(pick(g, "Y", "Y", "Y", "X"))}
	switch {
	case g.count == 1:
		return book.Command{Kind: book.List, Symbol: []byte("Y"), TickSize: 2, LotSize: 2}
	case g.oneIn(100):
		cmd.Kind, cmd.TickSize, cmd.LotSize = book.List, pick[book.Price](g, 1, 2, 0), pick[book.Qty](g, 1, 2, -1)
		cmd.Control = g.rules()
	case g.oneIn(25):
		g.control(&cmd)
	case g.oneIn(max(g.rarity/4, 30)):
		g.mass(&cmd)
	case g.oneIn(g.rarity):
		g.now += pick(g, 0, book.Time(13*time.Hour))
		cmd.Kind, cmd.CancelOnDisconnect = pick(g, book.Logon, book.Logon, book.Disconnect, book.Fence, book.Probe, 99), !g.oneIn(3)
		cmd.Control = g.terms()
	case g.oneIn(20):
		cmd.Kind, cmd.Control = book.Tick, g.schedule()
	default:
		g.request(&cmd)
	}
	if g.oneIn(8) {
		g.spoil(&cmd)
	}
	cmd.Time = g.now
	return cmd
}

func (g *generator) request(cmd *book.Command) {
	kind := pick(g, book.NewOrder, book.NewOrder, book.NewOrder, book.Cancel, book.Replace, book.Replace, book.Status)
	if len(g.sent) == 0 || kind == book.NewOrder {
		kind = book.NewOrder
		cmd.Side = pick(g, book.Buy, book.Buy, book.Buy, book.Sell, book.SellShort, book.SellShortExempt)
		cmd.OrdType = book.LimitOrder
		if g.oneIn(15) {
			cmd.OrdType = book.MarketOrder
		}
		cmd.TimeInForce = pick(g, book.Day, book.Day, book.Day, book.GTC, book.GTC, book.GTC, book.IOC, book.FOK)
	} else {
		*cmd = g.recent()
		if g.oneIn(10) {
			cmd.PossResend = !g.oneIn(3)
			return
		}
		cmd.OrigClOrdID, cmd.TimeInForce = cmd.ClOrdID, pick(g, 0, 0, book.Day, book.GTC)
	}
	cmd.Kind = kind
	if kind == book.Status {
		cmd.StatusReqID = fmt.Append(nil, g.count)
		return
	}
	cmd.ClOrdID = fmt.Appendf(nil, "%0*d", pick(g, 1, 1, 45, 46, book.MaxIDLength), g.count)
	cmd.Memo = bytes.Repeat([]byte{byte(g.count)}, pick(g, 0, 0, 1, 14, 15, 60, book.MaxMemoLength))
	cmd.Qty = book.Qty(2 + 2*g.intN(10))
	if kind == book.NewOrder || g.oneIn(2) {
		// Bids lie mostly below asks, so that the book has depth as well as trades.
		cmd.Price = book.Price(2 + 2*g.intN(g.prices))
		if cmd.Side != book.Buy {
			cmd.Price += book.Price(g.prices / 2 * 2)
		}
	}
	g.handle(cmd)
	g.sent = append(g.sent, *cmd)
}

// handle gives some orders terms that are not plain. Half of the amendments repeat those of their order.
func (g *generator) handle(cmd *book.Command) {
	if g.oneIn(2) {
		cmd.Handling = book.Handling{}
	}
	if g.oneIn(6) {
		cmd.MaxFloor = pick[book.Qty](g, 2, 2, 4, 4, 6, 3, 21, -2, decimal.Max)
	}
	if g.oneIn(8) {
		const grain = book.Time(2 * time.Second) // so that some expire together
		cmd.ExpireTime, cmd.ExpireByDate = (g.now/grain+book.Time(g.intN(20)))*grain+1, g.oneIn(2)
		cmd.TimeInForce = pick(g, book.GTD, book.GTD, book.GTD, cmd.TimeInForce)
	}
	if cmd.Kind == book.NewOrder && g.oneIn(6) {
		cmd.OrdType = pick(g, book.StopOrder, book.StopLimitOrder, book.StopLimitOrder)
	}
	if (cmd.OrdType == book.StopOrder || cmd.OrdType == book.StopLimitOrder) && (cmd.Kind == book.NewOrder || g.oneIn(3)) || g.oneIn(100) {
		cmd.StopPx = book.Price(2*g.intN(g.prices+g.prices/2+2) + pick(g, 0, 0, 0, 0, 0, 0, 0, 1))
	}
	if g.oneIn(12) {
		cmd.MinQty = book.Qty(g.intN(12) - 1)
	}
	if g.oneIn(12) {
		cmd.PostOnly = true
	}
	if g.oneIn(10) {
		cmd.SelfTrade = g.selfTrade()
	}
}

func (g *generator) recent() book.Command {
	return g.sent[len(g.sent)-1-g.intN(min(len(g.sent), pick(g, 3, 20, 200)))]
}

func (g *generator) spoil(cmd *book.Command) {
	extremes := []int64{0, -2, 1, 3, decimal.Max, decimal.Max, decimal.Max - 2, decimal.Max + 2, math.MinInt64}
	oddText := bytes.Repeat([]byte("Z"), pick(g, 0, 1, book.MaxIDLength+1, book.MaxMemoLength+1))
	switch g.intN(10) {
	case 0:
		cmd.Price = book.Price(pick(g, extremes...))
	case 1:
		cmd.Qty = book.Qty(pick(g, extremes...))
	case 2:
		cmd.Side = pick(g, 0, '9', book.Buy, book.SellShort)
	case 3:
		cmd.OrdType = pick(g, 0, 'P', book.MarketOrder, book.StopOrder)
	case 4:
		cmd.TimeInForce = pick(g, 0, '2', book.IOC, book.GTD)
	case 5:
		cmd.Fault = pick(g, book.UnsupportedInstruction, book.NotProcessed)
	case 6, 7:
		*pick(g, &cmd.ClOrdID, &cmd.OrigClOrdID, &cmd.Symbol, &cmd.Memo, &cmd.Session) = oddText
	case 8:
		cmd.OrderID = firstID + book.OrderID(g.count/3-g.intN(g.count/8+1))
		*pick(g, &cmd.OrigClOrdID, &cmd.OrigClOrdID, &cmd.ClOrdID, &cmd.Memo) = nil
	default:
		if len(g.sent) > 0 {
			cmd.ClOrdID, cmd.PossResend = g.recent().ClOrdID, g.oneIn(2)
		}
	}
}
