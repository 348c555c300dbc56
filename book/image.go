package book

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"fixvenue/book/internal/blocks"
)

// Image is a market as it stood between two commands. Any goroutines may use it while the market trades on.
// What it writes depends only on what can affect an event, so equal markets give equal bytes.
type Image struct {
	header
	records
	rulings
	listings []listing
	sessions []session
}

// A snapshot is the magic, the version, and then checksummed blocks of tagged records.
const (
	snapshotMagic   = "fixvenue book\n"
	snapshotVersion = 3
)

// The records, in the order of their first appearance. Those after a session's are that session's.
const (
	headerRecord     = 'H'
	instrumentRecord = 'I'
	moveRecord       = 'M' // a past price of the last instrument
	killedRecord     = 'K' // a firm
	bustedRecord     = 'B' // a trade
	sessionRecord    = 'S'
	refusalRecord    = 'R' // the ClOrdID of a MassCancel, or of a refused Cancel or Replace
	aliasRecord      = 'A' // a superseded ClOrdID of an order that is still to come
	extraRecord      = 'X' // the rest of the next order, if it is not plain
	orderRecord      = 'O' // an order with its latest ClOrdID
	queueRecord      = 'Q' // the next open order in time priority at its price
)

// Freeze returns the market's state. It copies page tables and no orders; a page is copied when it is next used.
func (m *Market) Freeze() *Image {
	image := &Image{
		header:   m.header,
		records:  records{m.orders.Freeze(), m.names.Freeze(), m.texts.Freeze(), m.retired.Freeze(), m.extras.Freeze()},
		rulings:  m.rulings,
		listings: make([]listing, len(m.instruments.all)),
		sessions: make([]session, len(m.sessions.all)),
	}
	for i, in := range m.instruments.all {
		image.listings[i] = in.listing
		image.listings[i].moves = in.moves.clone()
	}
	for i, s := range m.sessions.all {
		image.sessions[i] = *s
	}
	return image
}

// WriteTo streams the snapshot that Restore reads, in writes of about 64 KiB.
func (im *Image) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(append([]byte(snapshotMagic), snapshotVersion))
	var rest int64
	if err == nil {
		stream := blocks.NewWriter(w)
		im.write(stream)
		rest, err = stream.Close()
	}
	if err != nil {
		err = fmt.Errorf("write book snapshot: %w", err)
	}
	return int64(n) + rest, err
}

// Hash is the state hash, on which replicas agree. It costs as much as WriteTo, whose last checksum it is.
func (im *Image) Hash() uint64 {
	stream := blocks.NewWriter(io.Discard)
	im.write(stream)
	_, _ = stream.Close() // Discard cannot fail
	return stream.Sum()
}

func (im *Image) write(w *blocks.Writer) {
	w.Byte(headerRecord)
	writeUints(w, im.firstID, uint64(im.bounds.OpenOrders), uint64(im.bounds.ClOrdIDs), uint64(im.bounds.GraceTicks),
		uint64(im.today), uint64(im.ticks), uint64(im.dayBegan), uint64(im.lastEvent), uint64(im.lastOrder), im.lastTrade,
		uint64(im.calendar.DayShift))
	w.Bool(im.calendar.Closed)
	w.Byte(byte(im.state))

	bySymbol := func(a, b listing) int { return bytes.Compare(im.texts.Bytes(a.symbol), im.texts.Bytes(b.symbol)) }
	for _, l := range slices.SortedFunc(slices.Values(im.listings), bySymbol) {
		im.writeListing(w, &l)
	}
	im.writeRulings(w)

	byCompID := func(a, b session) int { return bytes.Compare(a.compID, b.compID) }
	sessions := slices.SortedFunc(slices.Values(im.sessions), byCompID)
	for i := range sessions {
		im.writeSession(w, &sessions[i])
	}
	for i := range sessions {
		im.writeQueues(w, &sessions[i])
	}
}

func (im *Image) writeSession(w *blocks.Writer, s *session) {
	if s.standing == (standing{}) && len(s.firm)+s.openCount+s.retired.Len() == 0 {
		return
	}
	writeStanding(w, s)
	for ref := range im.retired.All(s.retired) {
		n := im.names.At(ref)
		if n.order == 0 {
			im.writeName(w, refusalRecord, n)
			writeBytes(w, byte(n.refused), byte(n.refusal))
		} else if o := im.orders.At(n.order); o.name != ref {
			im.writeName(w, aliasRecord, n)
			w.Uint(uint64(o.number))
		} else {
			im.writeOrder(w, o)
		}
		w.EndRecord()
	}
	for _, o := range im.from(s.open.head, inSession) {
		im.writeOrder(w, o)
		w.EndRecord()
	}
}

func (im *Image) writeName(w *blocks.Writer, tag byte, n *name) {
	w.Byte(tag)
	w.Bytes(im.clOrdID(n))
	w.Uint(uint64(n.retired))
}

func (im *Image) writeOrder(w *blocks.Writer, o *order) {
	if o.extra != 0 {
		writeExtra(w, im.extras.At(o.extra))
	}
	n := im.names.At(o.name)
	im.writeName(w, orderRecord, n)
	writeUints(w, uint64(o.number), uint64(o.price), uint64(o.qty), uint64(o.cumQty),
		o.notional.hi, o.notional.lo, uint64(o.entered))
	writeBytes(w, byte(o.side), byte(o.ordType), byte(o.timeInForce), byte(o.status), byte(n.refusal))
	w.Bytes(im.texts.Bytes(o.symbol))
	w.Bytes(im.texts.Bytes(o.memo))
}

// writeQueues writes each queue that an order of this session leads, which reaches every queue without the levels.
func (im *Image) writeQueues(w *blocks.Writer, s *session) {
	for ref, first := range im.from(s.open.head, inSession) {
		if first.level == 0 || first.links[inLevel].prev != 0 {
			continue
		}
		for _, o := range im.from(ref, inLevel) {
			w.Byte(queueRecord)
			w.Uint(uint64(o.number))
			w.EndRecord()
		}
	}
}

func writeUints(w *blocks.Writer, fields ...uint64) {
	for _, v := range fields {
		w.Uint(v)
	}
}

func writeBytes(w *blocks.Writer, fields ...byte) {
	for _, b := range fields {
		w.Byte(b)
	}
}
