package trader

import (
	"math/rand/v2"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
)

// strategy chooses requests. Like a real order system it does not wait for one answer before it amends an order
// again, so some of its cancels and replaces come too late.
type strategy struct {
	random       *rand.Rand
	instruments  []config.Instrument
	working      []working
	varied, mass bool
	chosen       int
}

// working is an order that may be resting.
type working struct {
	Request    // with the last ClOrdID that the venue confirmed
	instrument *config.Instrument
}

const (
	// maxWorking keeps the books shallow enough for the reference book, which scans them.
	maxWorking = 128
	midTicks   = 10_000
	maxLots    = 20
	massEvery  = 150 // requests
)

func newStrategy(cfg Config) strategy {
	return strategy{
		random: rand.New(rand.NewPCG(cfg.Seed, 0)), instruments: cfg.Instruments,
		varied: cfg.Varied, mass: cfg.Varied && cfg.Dialect != fix.FIX42,
	}
}

func (s *strategy) next(id ID) Request {
	if s.chosen++; s.mass && s.chosen%massEvery == 0 {
		return s.massCancel(id)
	}
	roll := s.random.IntN(100)
	if len(s.working) == 0 || roll < 65 && len(s.working) < maxWorking {
		return s.newOrder(id)
	}
	w := &s.working[s.random.IntN(len(s.working))]
	r := w.Request
	switch {
	case roll < 80:
		r.Kind, r.OrigClOrdID, r.ClOrdID = book.Cancel, r.ClOrdID, id
	case roll < 95:
		r.Kind, r.OrigClOrdID, r.ClOrdID, r.Qty = book.Replace, r.ClOrdID, id, s.qty(w.instrument)
		if r.Priced() && s.oneIn(2) {
			r.Price = s.price(w.instrument, r.Side)
		}
	default:
		r.Kind = book.Status
	}
	return r
}

func (s *strategy) newOrder(id ID) Request {
	in := &s.instruments[s.random.IntN(len(s.instruments))]
	r := Request{
		Kind: book.NewOrder, Order: id, ClOrdID: id, Symbol: in.Symbol, Qty: s.qty(in), OrdType: book.LimitOrder,
		Side:        pick(s, book.Buy, book.Buy, book.Buy, book.Sell, book.Sell, book.SellShort),
		TimeInForce: pick(s, book.Day, book.Day, book.Day, book.Day, book.Day, book.GTC, book.GTC, book.GTC, book.IOC, book.FOK),
	}
	switch {
	case s.oneIn(20):
		r.OrdType, r.TimeInForce = book.MarketOrder, book.Day
	case s.oneIn(100):
		r.Price = -in.Tick // a slip of the hand, to be rejected
	default:
		r.Price = s.price(in, r.Side)
		if r.TimeInForce == book.Day || r.TimeInForce == book.GTC {
			if s.varied {
				s.vary(&r, in)
			}
			s.working = append(s.working, working{r, in})
		}
	}
	return r
}

// vary gives one lasting order in three a rarer term.
func (s *strategy) vary(r *Request, in *config.Instrument) {
	switch s.random.IntN(21) {
	case 0:
		r.OrdType, r.StopPx, r.Price = book.StopOrder, r.Price, 0
	case 1:
		r.OrdType, r.StopPx = book.StopLimitOrder, s.price(in, r.Side)
	case 2:
		r.MinQty = in.Lot
	case 3:
		r.MaxFloor = book.Qty(1+s.random.IntN(3)) * in.Lot
	case 4:
		r.TimeInForce, r.ExpireTime = book.GTD, book.Time(time.Now().Add(200*time.Millisecond).UnixNano())
	case 5:
		r.PostOnly = true
	case 6:
		r.SelfTrade = pick(s, book.CancelNewest, book.CancelOldest, book.CancelBoth)
	}
}

// massCancel is for one symbol, or for every shard.
func (s *strategy) massCancel(id ID) Request {
	r := Request{Kind: book.MassCancel, Order: id, ClOrdID: id}
	if s.oneIn(2) {
		r.Symbol = pick(s, s.instruments...).Symbol
	}
	return r
}

// probe is a query about an order that was never sent.
func probe(id ID, symbol string) Request {
	return Request{Kind: book.Status, Order: id, ClOrdID: id, Symbol: symbol, Side: book.Buy}
}

func (s *strategy) learn(order ID, e *Execution) {
	i, found := slices.BinarySearchFunc(s.working, order, func(w working, order ID) int { return int(w.Order) - int(order) })
	switch {
	case !found, e.TurnedAway() && e.Kind != book.Rejected:
	case e.Status != book.StatusNew && e.Status != book.StatusPartiallyFilled:
		s.working = slices.Delete(s.working, i, i+1)
	case e.Kind == book.Replaced:
		w := &s.working[i]
		w.ClOrdID, w.Price, w.Qty = e.ClOrdID, e.Price, e.Qty
	}
}

// price is up to six ticks behind the middle, or up to two through it.
func (s *strategy) price(in *config.Instrument, side book.Side) book.Price {
	behind := s.random.IntN(9) - 2
	if side == book.Buy {
		behind = -behind
	}
	return book.Price(midTicks+behind) * in.Tick
}

func (s *strategy) qty(in *config.Instrument) book.Qty {
	return book.Qty(1+s.random.IntN(maxLots)) * in.Lot
}

func (s *strategy) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func pick[T any](s *strategy, choices ...T) T { return choices[s.random.IntN(len(choices))] }
