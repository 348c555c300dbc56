package demo

import (
	cryptorand "crypto/rand"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"fixvenue/book"
)

// trader chooses requests, and does no I/O. A maker keeps a ladder of quotes around each fair price; the others take them.
type trader struct {
	role
	instruments *board
	random      *rand.Rand
	prefix      string // random, because the venue refuses a ClOrdID that an earlier run used today
	count       int

	loggedOn bool
	opening  int // requests that a maker has yet to send in a hurry, so that the book fills soon
	quotes   []*order
	paused   map[string]time.Time // until when to leave alone a symbol that refused an order
}

// order is a request, or the quote that it leaves.
type order struct {
	kind                 book.CommandKind
	clOrdID, origClOrdID string
	instrument           *instrument
	side                 book.Side
	price                book.Price
	qty                  book.Qty
	expires              time.Time // zero for an order that must trade at once
	waiting              bool      // for an answer
}

const (
	openingRate = 18
	ladder      = 7   // quotes of one maker on one side of one instrument
	maxQuotes   = 300 // of one maker
	// lifetime clears the book of quotes that a crash has left in it.
	lifetime = 2 * time.Minute
	patience = 3 * time.Second
)

func newTrader(r role, instruments *board, random *rand.Rand) *trader {
	return &trader{role: r, instruments: instruments, random: random, prefix: cryptorand.Text()[:6] + "-", paused: map[string]time.Time{}}
}

// logOn forgets the quotes, which the last disconnect has canceled.
func (t *trader) logOn() {
	t.loggedOn, t.quotes = true, nil
	if t.maker {
		t.opening = 50
	}
}

// next returns what the trader does in a short span of seconds, which is mostly nothing.
func (t *trader) next(now time.Time, seconds float64) *order {
	rate := t.rate
	if t.opening > 0 {
		rate = openingRate
	}
	if !t.loggedOn || len(*t.instruments) == 0 || t.random.Float64() > rate*seconds {
		return nil
	}
	t.opening = max(0, t.opening-1)
	in, side := (*t.instruments)[t.random.IntN(len(*t.instruments))], []book.Side{book.Buy, book.Sell}[t.random.IntN(2)]
	switch {
	case now.Before(t.paused[in.Symbol]):
		return nil
	case t.maker:
		return t.quote(in, side, now)
	}
	price := in.price(side, -2-t.random.IntN(3), now, t.random)
	return &order{kind: book.NewOrder, clOrdID: t.nextID(), instrument: in, side: side, price: price, qty: in.qty(t.value(9_000), price)}
}

// quote adds a rung to a ladder, or moves or pulls the one that is most out of place.
func (t *trader) quote(in *instrument, side book.Side, now time.Time) *order {
	t.quotes = slices.DeleteFunc(t.quotes, func(o *order) bool { return now.Sub(o.expires) > patience })
	behind := int(12 * math.Pow(t.random.Float64(), 1.5))
	price := in.price(side, behind, now, t.random)
	rungs := slices.DeleteFunc(slices.Clone(t.quotes), func(o *order) bool { return o.instrument != in || o.side != side })
	if len(rungs) < ladder && len(t.quotes) < maxQuotes {
		o := &order{
			kind: book.NewOrder, clOrdID: t.nextID(), instrument: in, side: side, price: price,
			qty: in.qty(t.value(25_000+4_000*float64(behind)), price), expires: now.Add(lifetime), waiting: true,
		}
		t.quotes = append(t.quotes, o)
		return o
	}
	full := len(rungs) < ladder
	if full {
		rungs = t.quotes[:1] // the oldest makes room
	}
	o := rungs[t.random.IntN(len(rungs))]
	best := in.price(side, 0, now, t.random)
	if i := slices.IndexFunc(rungs, func(o *order) bool { return side == book.Buy && o.price > best || side == book.Sell && o.price < best }); i >= 0 {
		o = rungs[i]
	}
	if o.waiting || o.expires.Sub(now) < time.Second {
		return nil
	}
	o.waiting = true
	request := *o
	request.kind, request.origClOrdID, request.clOrdID = book.Cancel, o.clOrdID, t.nextID()
	if !full && price != o.price && t.random.IntN(3) > 0 {
		request.kind, request.price = book.Replace, price
	}
	return &request
}

// report is what a trader needs of an ExecutionReport or an OrderCancelReject.
type report struct {
	clOrdID, origClOrdID, symbol string
	price                        book.Price
	open, replaced, refused      bool
}

func (t *trader) learn(r report, now time.Time) {
	i := slices.IndexFunc(t.quotes, func(o *order) bool { return o.clOrdID == r.clOrdID || o.clOrdID == r.origClOrdID })
	if i >= 0 {
		o := t.quotes[i]
		if o.waiting, r.symbol = false, o.instrument.Symbol; r.replaced {
			o.clOrdID, o.price = r.clOrdID, r.price
		}
		if !r.open {
			t.quotes = slices.Delete(t.quotes, i, i+1)
		}
	}
	if r.refused {
		t.paused[r.symbol] = now.Add(patience)
	}
}

func (t *trader) nextID() string {
	t.count++
	return t.prefix + strconv.Itoa(t.count)
}

// value is mostly near usual, and now and then several times it.
func (t *trader) value(usual float64) float64 { return usual * math.Exp(0.7*t.random.NormFloat64()) }
