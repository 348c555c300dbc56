package book_test

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"fixvenue/book"
)

// driver feeds a market from four sessions without allocating.
type driver struct {
	market   *book.Market
	cmd      book.Command
	events   []book.Event
	id, orig [idLength]byte
	count    uint32                    // of requests
	sent     [len(loadSessions)]uint32 // requests by session, which number its ClOrdIDs
	member   int
	uuids    bool // make ClOrdIDs as long as those, and in no order

	// Commands wait here for stream, if there is room.
	held    []book.Command
	heldIDs [][2][idLength]byte
}

const idLength = 36

var (
	loadSessions = [...][]byte{[]byte("LOAD1"), []byte("LOAD2"), []byte("LOAD3"), []byte("LOAD4")}
	loadSymbols  = [...][]byte{[]byte("A"), []byte("B"), []byte("C"), []byte("D")}
)

func newDriver(bounds book.Bounds) *driver {
	d := &driver{market: book.NewBounded(0, bounds)}
	for _, symbol := range loadSymbols {
		d.market.Apply(&book.Command{Kind: book.List, Symbol: symbol, TickSize: 1, LotSize: 1}, nil)
	}
	d.cmd = book.Command{OrdType: book.LimitOrder, Symbol: loadSymbols[0]}
	return d
}

func (d *driver) send(kind book.CommandKind) uint32 {
	d.count++
	d.sent[d.member]++
	d.cmd.Kind, d.cmd.Session, d.cmd.ClOrdID = kind, loadSessions[d.member], d.spell(&d.id, d.sent[d.member])
	if i := len(d.held); i < cap(d.held) {
		d.held, d.heldIDs[i] = append(d.held, d.cmd), [2][idLength]byte{d.id, d.orig}
		d.held[i].ClOrdID, d.held[i].OrigClOrdID = d.heldIDs[i][0][:len(d.cmd.ClOrdID)], d.heldIDs[i][1][:len(d.cmd.OrigClOrdID)]
	} else {
		d.events = d.market.Apply(&d.cmd, d.events[:0])
	}
	return d.sent[d.member]
}

// streams turns a flow into one that takes so many steps at a time, as an engine does, and says how long the book took.
func (d *driver) streams(step func(), length int) func() time.Duration {
	d.held, d.heldIDs = make([]book.Command, 0, length), make([][2][idLength]byte, length)
	return func() time.Duration {
		for d.held = d.held[:0]; len(d.held) < length; {
			step()
		}
		start := time.Now()
		d.market.StreamAll(d.held, func([]book.Event) {})
		return time.Since(start)
	}
}

// spell writes a count in octal, which is quicker than decimal and no kinder to the book.
func (d *driver) spell(id *[idLength]byte, count uint32) []byte {
	if d.uuids {
		binary.BigEndian.PutUint32(id[:], count*0x9e3779b1)
		return id[:]
	}
	digits := uint64(count & 0xffffff)
	digits = (digits | digits<<20) & 0x00000fff00000fff
	digits = (digits | digits<<10) & 0x003f003f003f003f
	digits = (digits | digits<<5) & 0x0707070707070707
	id[7] = '0' + byte(count>>24)
	binary.BigEndian.PutUint64(id[8:], digits|0x3030303030303030)
	return id[:16]
}

func (d *driver) order(side book.Side, price book.Price, qty book.Qty, timeInForce book.TimeInForce) uint32 {
	c := &d.cmd
	c.OrigClOrdID, c.Side, c.Price, c.Qty, c.TimeInForce = nil, side, price, qty, timeInForce
	return d.send(book.NewOrder)
}

func (d *driver) amend(kind book.CommandKind, orig uint32, side book.Side) uint32 {
	d.cmd.OrigClOrdID, d.cmd.Side = d.spell(&d.orig, orig), side
	return d.send(kind)
}

// roundTrips returns the next step of a flow that repeats a passive buy, a buy and a sell that trade, and a
// cancel of an earlier passive buy. Every order opens a price level, and every trade or cancel empties one.
func roundTrips(d *driver) func() {
	const burst, lag = 64, 50
	var passive [len(loadSessions)][lag + 1]uint32
	return func() {
		member := int(d.count) / burst % len(loadSessions)
		d.member, d.cmd.Symbol = member, loadSymbols[member]
		round, step := d.sent[member]/4, d.sent[member]%4
		switch step {
		case 0:
			passive[member][round%(lag+1)] = d.order(book.Buy, book.Price(9910+round%90), 100, book.Day)
		case 1:
			d.order(book.Buy, 10000, 100, book.Day)
		case 2:
			d.order(book.Sell, 10000, 100, book.Day)
		default:
			d.amend(book.Cancel, passive[member][(round+1)%(lag+1)], book.Buy)
		}
	}
}

// mixed fills one book with live orders, and returns the next step of a flow of 45% passive orders,
// 45% cancels of an order chosen at random, and 10% immediate orders that trade.
func mixed(d *driver, live int) func() {
	const mid, ticks = 1_000_000, 500
	rng := rand.NewPCG(1, 2)
	sides := [...]book.Side{book.Buy, book.Sell}
	// An order's place in resting gives its side and its session.
	resting := make([]uint32, live)
	place := func(i int) {
		d.member = i / 2 % len(loadSessions)
		away := book.Price(1 + rng.Uint64()%ticks)
		resting[i] = d.order(sides[i%2], mid+away*book.Price(i%2*2-1), 1000, book.GTC)
	}
	for i := range resting {
		place(i)
	}
	vacant := -1
	return func() {
		r := rng.Uint64()
		switch {
		case r%10 == 0:
			d.order(sides[r>>32%2], mid+ticks*book.Price(1-int(r>>32%2)*2), 10, book.IOC)
		case vacant >= 0:
			place(vacant)
			vacant = -1
		default:
			vacant = int(r >> 32 * uint64(live) >> 32)
			d.member = vacant / 2 % len(loadSessions)
			d.amend(book.Cancel, resting[vacant], sides[vacant%2])
		}
	}
}

// distantStops leaves GTD stop orders that no flow triggers or expires.
func distantStops(d *driver, count int) {
	plain := d.cmd
	d.cmd.OrdType = book.StopOrder
	for i := range count {
		d.cmd.StopPx, d.cmd.ExpireTime = book.Price(2*million+i), book.Time(1+i)
		d.order(book.Buy, 0, 1, book.GTD)
	}
	d.cmd = plain
}

// idleControls turns on every control, with limits that no flow reaches. Each session is a firm.
func idleControls(d *driver) {
	d.market.Apply(&book.Command{Kind: book.Amend, Symbol: loadSymbols[0], Control: &book.Control{Rules: book.Rules{
		Collar: 1000, ReferencePx: million, MaxQty: million, MaxValue: million, HaltMove: 1000, HaltWindow: time.Minute,
	}}}, nil)
	for _, s := range loadSessions {
		terms := book.Terms{Grace: time.Second, OpenOrders: million}
		d.market.Apply(&book.Command{Kind: book.Logon, Session: s, CancelOnDisconnect: true, Control: &book.Control{Firm: string(s), Terms: terms}}, nil)
	}
	d.market.Apply(&book.Command{Kind: book.Kill, Control: &book.Control{Firm: "another"}}, nil)
}

func (d *driver) watch() {
	d.market.Apply(&book.Command{Kind: book.Watch, Symbol: loadSymbols[0]}, nil)
}

// replaceChain returns the next step of one order that is moved for ever, with a long memo.
func replaceChain(d *driver) func() {
	d.cmd.Memo = make([]byte, 100)
	latest := d.order(book.Buy, 1, 100, book.Day)
	return func() {
		d.cmd.Price = book.Price(1 + d.count%100)
		latest = d.amend(book.Replace, latest, book.Buy)
	}
}

// settle runs a flow until every session's memory of ClOrdIDs is full and turning over.
func settle(step func()) {
	for range (len(loadSessions) + 1) * book.MaxRememberedClOrdIDs {
		step()
	}
}
