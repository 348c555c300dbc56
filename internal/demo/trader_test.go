package demo

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/decimal"
)

// rehearsal is the cast trading on a real book, with no FIX and no clock between them.
type rehearsal struct {
	market      *book.Market
	instruments board
	traders     map[string]*trader
	now         time.Time
	seq         book.SeqNum

	requests int
	refusals map[book.Reason]int
	trades   map[string]int
	open     map[book.OrderID]bool
}

func rehearse(instruments []config.Instrument) *rehearsal {
	r := &rehearsal{market: book.New(0), traders: map[string]*trader{}, now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC), open: map[book.OrderID]bool{}}
	for _, terms := range instruments {
		r.apply(book.Command{Kind: book.List, Symbol: []byte(terms.Symbol), TickSize: terms.Tick, LotSize: terms.Lot, Control: &book.Control{Rules: terms.Rules}})
	}
	r.instruments.update(instruments)
	random := rand.New(rand.NewPCG(1, 2))
	for _, role := range cast {
		r.traders[role.compID] = newTrader(role, &r.instruments, random)
		r.traders[role.compID].logOn()
	}
	return r
}

func (r *rehearsal) play(span time.Duration) {
	r.requests, r.refusals, r.trades = 0, map[book.Reason]int{}, map[string]int{}
	for end := r.now.Add(span); r.now.Before(end); r.now = r.now.Add(pace) {
		if r.now.Nanosecond() == 0 {
			r.apply(book.Command{Kind: book.Tick})
		}
		for _, role := range cast {
			o := r.traders[role.compID].next(r.now, pace.Seconds())
			if o == nil {
				continue
			}
			cmd := book.Command{
				Kind: o.kind, Session: []byte(role.compID), Symbol: []byte(o.instrument.Symbol), ClOrdID: []byte(o.clOrdID),
				OrigClOrdID: []byte(o.origClOrdID), Side: o.side, OrdType: book.LimitOrder, TimeInForce: book.IOC, Price: o.price, Qty: o.qty,
			}
			if !o.expires.IsZero() {
				cmd.TimeInForce, cmd.ExpireTime = book.GTD, book.Time(o.expires.UnixNano())
			}
			r.requests++
			r.apply(cmd)
		}
	}
}

func (r *rehearsal) apply(cmd book.Command) {
	r.seq++
	cmd.Seq, cmd.Time = r.seq, book.Time(r.now.UnixNano())
	for _, e := range r.market.Apply(&cmd, nil) {
		t := r.traders[string(e.Session)]
		if t == nil {
			continue
		}
		told := report{
			clOrdID: string(e.ClOrdID), origClOrdID: string(e.OrigClOrdID), symbol: string(e.Symbol), price: e.Price, replaced: e.Kind == book.Replaced,
			open:    e.Status == book.StatusNew || e.Status == book.StatusPartiallyFilled,
			refused: e.Kind == book.Rejected || e.Kind == book.ReplaceRejected || e.Kind == book.CancelRejected,
		}
		if t.learn(told, r.now); told.refused {
			r.refusals[e.Reason]++
		} else if e.Kind == book.Traded {
			r.trades[told.symbol]++
		}
		if r.open[e.OrderID] = true; !told.open {
			delete(r.open, e.OrderID)
		}
	}
}

func TestEveryInstrumentTradesWithinItsRules(t *testing.T) {
	instruments := config.Demo().Instruments
	instruments = append(instruments,
		config.Instrument{Symbol: "DUST", Tick: 1, Lot: 1},
		config.Instrument{Symbol: "HUGE", Tick: 1000 * decimal.One, Lot: 100 * decimal.One},
		config.Instrument{Symbol: "RULED", Tick: decimal.One / 100, Lot: decimal.One, Rules: book.Rules{
			ReferencePx: 50 * decimal.One, Collar: 500, MaxQty: 70 * decimal.One, MaxValue: 3000 * decimal.One,
		}})
	r := rehearse(instruments)
	r.play(10 * time.Minute)
	for _, in := range instruments {
		if r.trades[in.Symbol] < 200 {
			t.Errorf("%s had %d fills in ten minutes", in.Symbol, r.trades[in.Symbol])
		}
	}
	if rate := r.requests / 600; rate < 20 || rate > 35 || len(r.refusals) > 0 {
		t.Errorf("there were %d requests a second, and these refusals: %v", rate, r.refusals)
	}
}

func TestTradersFollowOperatorsChanges(t *testing.T) {
	aapl := config.Demo().Instruments[0]
	r := rehearse([]config.Instrument{aapl})
	r.play(time.Minute)
	aapl.Tick, aapl.Lot = decimal.One/4, 10*decimal.One
	r.apply(book.Command{Kind: book.Amend, Symbol: []byte("AAPL"), TickSize: aapl.Tick, LotSize: aapl.Lot})
	r.apply(book.Command{Kind: book.List, Symbol: []byte("NEW"), TickSize: aapl.Tick, LotSize: aapl.Lot})
	r.instruments.update([]config.Instrument{aapl, {Symbol: "NEW", Tick: aapl.Tick, Lot: aapl.Lot}})
	r.play(lifetime)
	r.play(time.Minute)
	worth := r.instruments[0].anchor * float64(aapl.Tick) / decimal.One
	if r.trades["AAPL"] == 0 || r.trades["NEW"] == 0 || len(r.refusals) > 0 || worth < 187 || worth > 188 {
		t.Errorf("AAPL is worth %v, with these fills: %v and these refusals: %v", worth, r.trades, r.refusals)
	}
}

func TestOpenOrdersAreBoundedHoweverManyInstruments(t *testing.T) {
	var instruments []config.Instrument
	for i := range 5000 {
		instruments = append(instruments, config.Instrument{Symbol: fmt.Sprint("S", i), Tick: decimal.One / 100, Lot: decimal.One})
	}
	r := rehearse(instruments)
	for range 10 {
		if r.play(30 * time.Second); len(r.open) == 0 || len(r.open) > 3*maxQuotes {
			t.Fatalf("%d orders are open", len(r.open))
		}
	}
}

func TestTradersWaitOutAHaltAndAKill(t *testing.T) {
	aapl := []byte("AAPL")
	for name, steps := range map[string][2]book.Command{
		"halt": {
			{Kind: book.SetState, Symbol: aapl, Control: &book.Control{State: book.Halted}},
			{Kind: book.SetState, Symbol: aapl, Control: &book.Control{State: book.Open}},
		},
		"kill": {
			{Kind: book.Kill, Control: &book.Control{Target: "SIM-MAKER1"}},
			{Kind: book.Revive, Control: &book.Control{Target: "SIM-MAKER1"}},
		},
	} {
		r := rehearse(config.Demo().Instruments[:1])
		r.play(time.Minute)
		r.apply(steps[0])
		r.play(5 * time.Minute)
		refused := 0
		for _, n := range r.refusals {
			refused += n
		}
		if refused == 0 || refused > 2*300 {
			t.Errorf("five minutes of a %s brought these refusals: %v", name, r.refusals)
		}
		r.apply(steps[1])
		if r.play(time.Minute); r.trades["AAPL"] < 100 || len(r.traders["SIM-MAKER1"].quotes) < ladder {
			t.Errorf("a minute after a %s there were %d fills, and SIM-MAKER1 had %d quotes", name, r.trades["AAPL"], len(r.traders["SIM-MAKER1"].quotes))
		}
	}
}
