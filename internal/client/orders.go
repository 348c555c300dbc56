package client

import (
	"cmp"
	"crypto/rand"
	"strconv"
	"strings"

	"fixvenue/book"
)

// orders is what this run knows of the member's orders, under every ID that they have had.
type orders struct {
	byID   map[string]*order
	last   *order
	prefix string // random, because the venue refuses a ClOrdID that an earlier run used today
	count  int
}

// order is what a request has to repeat to name one.
type order struct {
	clOrdID string // the latest
	orderID string
	symbol  string
	side    string
	stop    bool
}

func newOrders() *orders {
	return &orders{byID: map[string]*order{}, prefix: rand.Text()[:8] + "-"}
}

func (all *orders) nextClOrdID() string {
	all.count++
	return all.prefix + strconv.Itoa(all.count)
}

func (all *orders) add(symbol string, side book.Side) *order {
	all.last = &order{clOrdID: all.nextClOrdID(), symbol: symbol, side: string(side)}
	all.byID[all.last.clOrdID] = all.last
	return all.last
}

func (all *orders) find(id string) *order {
	if id == "" {
		return all.last
	}
	return cmp.Or(all.byID[id], all.byID[strings.ToUpper(id)])
}

// learn follows an order through its reports. Only the venue's word moves a ClOrdID on, so a refused replace does not.
func (all *orders) learn(m message) {
	if !m.describesOrder() {
		return
	}
	clOrdID, orderID := m.get(tagClOrdID), m.get(tagOrderID)
	known := cmp.Or(all.byID[orderID], all.byID[clOrdID], new(order))
	*known = order{clOrdID: clOrdID, orderID: orderID, symbol: m.get(tagSymbol), side: m.get(tagSide), stop: m.get(tagStopPx) != ""}
	all.byID[orderID], all.byID[clOrdID] = known, known
}

// describesOrder reports whether the message gives an order as it stands. A refusal only echoes the request.
func (m message) describesOrder() bool {
	return m.msgType() == msgExecutionReport && m.get(tagOrdStatus) != string(book.StatusRejected)
}
