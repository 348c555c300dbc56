package bench

import (
	"cmp"
	"strconv"

	"fixvenue/config"
	"fixvenue/spec/decimal"
)

// Flow is a cycle of requests that each session repeats, on its instruments in turn. Orders trade only at the middle
// price, and each sell there follows its own buy, so sessions can share an instrument and no cancel comes too late.
type Flow []step

type step uint8

const (
	bid   step = iota // rests below the middle
	offer             // rests above it
	buy               // at the middle
	buyTwice
	sell
	replace // moves the session's oldest resting order
	cancel  // cancels it, or bids while the book is filling
)

var (
	// Plain is what an acceptor without a book can answer: four requests that cause six reports.
	Plain = Flow{bid, buy, sell, cancel}
	// Mixed is 35% orders that rest, 35% cancels, 15% replaces, and 15% orders that trade, some in two fills.
	Mixed = Flow{
		bid, cancel, offer, replace, cancel, bid, buyTwice, cancel, offer, sell,
		cancel, replace, bid, cancel, offer, sell, cancel, bid, replace, cancel,
	}
)

const (
	depth  = 100 // orders that a session keeps resting
	levels = 90  // on each side
)

// quotes is an instrument's part of a request, written out beforehand.
type quotes struct {
	symbol, qty, twice, middle string
	bids, offers               [levels]string
}

func newQuotes(in config.Instrument) *quotes {
	tick := int64(in.Tick)
	middle := max(cmp.Or(int64(in.ReferencePx)/tick, 10_000), levels+1) * tick
	q := &quotes{symbol: in.Symbol, qty: decimal.Format(int64(in.Lot)), twice: decimal.Format(2 * int64(in.Lot)), middle: decimal.Format(middle)}
	for i := range int64(levels) {
		q.bids[i], q.offers[i] = decimal.Format(middle-(i+1)*tick), decimal.Format(middle+(i+1)*tick)
	}
	return q
}

func (q *quotes) passive(side string, n int) string {
	if side == "1" {
		return q.bids[n%levels]
	}
	return q.offers[n%levels]
}

// writer turns a flow into one session's requests. A request's ClOrdID is the prefix and its number.
type writer struct {
	*Conn
	flow          Flow
	prefix, extra string
	quotes        []*quotes
	resting       []order // oldest first
}

type order struct {
	*quotes
	id, side string
}

func (w *writer) request(i int) {
	cycle := i / len(w.flow)
	o := order{w.quotes[cycle%len(w.quotes)], strconv.Itoa(i), "1"}
	switch s := w.flow[i%len(w.flow)]; {
	case s == buy:
		w.enter("D", o, o.qty, o.middle, "")
	case s == buyTwice:
		w.enter("D", o, o.twice, o.middle, "")
	case s == sell:
		o.side = "2"
		w.enter("D", o, o.qty, o.middle, "")
	case s == cancel && len(w.resting) > depth:
		w.cancelOldest(o.id)
	case s == replace:
		old := w.resting[0]
		o.quotes, o.side = old.quotes, old.side
		w.resting = append(w.resting[1:], o)
		w.enter("G", o, o.qty, o.passive(o.side, cycle), "41="+w.prefix+old.id+"\x01")
	default:
		if s == offer {
			o.side = "2"
		}
		w.resting = append(w.resting, o)
		w.enter("D", o, o.qty, o.passive(o.side, cycle), "")
	}
}

func (w *writer) enter(msgType string, o order, qty, price, original string) {
	w.Queue(msgType, "11=", w.prefix, o.id, "\x0121=1\x0138=", qty, "\x0140=2\x0144=", price, "\x0154=", o.side, "\x0155=", o.symbol,
		"\x0159=0\x0160=", w.Now, "\x01", original, w.extra)
}

func (w *writer) cancelOldest(id string) {
	o := w.resting[0]
	w.resting = w.resting[1:]
	w.Queue("F", "11=", w.prefix, id, "\x0141=", w.prefix, o.id, "\x0138=", o.qty, "\x0154=", o.side, "\x0155=", o.symbol, "\x0160=", w.Now, "\x01", w.extra)
}
