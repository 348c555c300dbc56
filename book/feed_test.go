package book_test

import (
	"maps"
	"testing"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// feed rebuilds each watched book from public events alone.
type feed map[string]display

type display map[place]book.Level

type place struct {
	bid   bool
	price book.Price
}

// follow takes one command's events. No book may cross on the way, and each must end as the market's own is.
func (f *feed) follow(t *testing.T, market *book.Market, events []book.Event) {
	if *f == nil {
		*f = feed{}
	}
	for _, e := range events {
		switch symbol := string(e.Symbol); e.Kind {
		case book.Watched:
			(*f)[symbol] = display{}
		case book.Unwatched:
			delete(*f, symbol)
		case book.LevelChanged:
			(*f)[symbol].change(t, &e)
		}
	}
	for symbol, rebuilt := range *f {
		if depth, orders := depthOf(market, symbol), ordersOf(market, symbol); !maps.Equal(rebuilt, depth) || !maps.Equal(rebuilt, orders) {
			t.Fatalf("%s was rebuilt as %v; its depth is %v, and its orders sum to %v", symbol, rebuilt, depth, orders)
		}
	}
}

func (d display) change(t *testing.T, e *book.Event) {
	at := place{e.Side == book.Buy, e.Price}
	if e.Qty == 0 {
		delete(d, at)
		return
	}
	d[at] = book.Level{Price: e.Price, Qty: e.Qty, Orders: e.Count}
	for other := range d {
		if other.bid != at.bid && (other.price == at.price || other.bid == (other.price > at.price)) {
			t.Fatalf("%+v crosses %v", e, d)
		}
	}
}

func depthOf(market *book.Market, symbol string) display {
	d := display{}
	bids, asks := market.Depth([]byte(symbol), 0)
	for i, l := range append(bids, asks...) {
		d[place{i < len(bids), l.Price}] = l
	}
	return d
}

func ordersOf(market *book.Market, symbol string) display {
	d := display{}
	for e, shown := range market.Resting([]byte(symbol)) {
		at := place{e.Side == book.Buy, e.Price}
		d[at] = book.Level{Price: e.Price, Qty: d[at].Qty + min(shown, decimal.Max-d[at].Qty), Orders: d[at].Orders + 1}
	}
	return d
}
