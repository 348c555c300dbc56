package demo

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cespare/xxhash/v2"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/decimal"
)

// instrument is something to trade, and what the traders agree that it is worth.
type instrument struct {
	config.Instrument
	anchor float64 // in ticks: where the fair price starts, and keeps returning to
	drift  drift
}

// familiarPrices are for the demo's own symbols, whose worth a newcomer roughly knows.
var familiarPrices = map[string]float64{"AAPL": 187.5, "MSFT": 412.2, "EUR/USD": 1.0845, "BTC-USD": 64_250}

func newInstrument(terms config.Instrument) *instrument {
	tick := float64(terms.Tick)
	anchor := cmp.Or(float64(terms.ReferencePx)/tick, familiarPrices[terms.Symbol]*decimal.One/tick,
		float64(2000+xxhash.Sum64String(terms.Symbol)%30_000))
	return &instrument{Instrument: terms, anchor: anchor, drift: drift{spread: min(25, anchor/500), memory: 10 * time.Minute}}
}

// board is the instruments that all the traders share.
type board []*instrument

// update follows operators' additions and changes. An instrument keeps its worth unless its reference price has changed.
func (b *board) update(listed []config.Instrument) {
	known := map[string]*instrument{}
	for _, in := range *b {
		known[in.Symbol] = in
	}
	for _, terms := range listed {
		switch in := known[terms.Symbol]; {
		case in == nil:
			*b = append(*b, newInstrument(terms))
		case in.ReferencePx != terms.ReferencePx:
			*in = *newInstrument(terms)
		default:
			in.anchor *= float64(in.Tick) / float64(terms.Tick)
			in.Instrument = terms
		}
	}
}

// price is some ticks behind the fair price, or with a negative number through it.
func (in *instrument) price(side book.Side, behind int, now time.Time, random *rand.Rand) book.Price {
	fair := in.anchor + in.drift.at(now, random)
	ticks := math.Ceil(fair) + float64(behind)
	if side == book.Buy {
		ticks = math.Ceil(fair) - 1 - float64(behind)
	}
	return book.Price(max(1, int64(min(ticks, float64(decimal.Max/in.Tick))))) * in.Tick
}

// qty is worth about value, in a round number of lots within the instrument's limits, with room for the price to move.
func (in *instrument) qty(value float64, price book.Price) book.Qty {
	lot := float64(in.Lot)
	lotValue := float64(price) / decimal.One * lot
	lots := min(value*decimal.One/lotValue, float64(cmp.Or(in.MaxQty, decimal.Max))/lot, 0.9*float64(cmp.Or(in.MaxValue, decimal.Max))/lotValue)
	lots = max(lots, 1)
	round := math.Pow(10, math.Floor(math.Log10(lots)))
	return book.Qty(math.Floor(lots/round)*round) * in.Lot
}

// drift is a random walk that is drawn back to zero: an Ornstein-Uhlenbeck process.
type drift struct {
	spread float64       // its standard deviation
	memory time.Duration // how long it takes to forget a move
	value  float64
	last   time.Time
}

func (d *drift) at(now time.Time, random *rand.Rand) float64 {
	if !d.last.IsZero() {
		kept := math.Exp(-float64(now.Sub(d.last)) / float64(d.memory))
		d.value = d.value*kept + d.spread*math.Sqrt(1-kept*kept)*random.NormFloat64()
	}
	d.last = now
	return d.value
}
