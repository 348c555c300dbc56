package fix

import (
	"slices"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// Instrument is a symbol's terms as members are told them.
type Instrument struct {
	Symbol string
	Tick   book.Price
	Lot    book.Qty
}

// listFragment is how many instruments one SecurityList holds.
const listFragment = 100

// AppendInstruments answers a ListQuery with SecurityList fragments, or a DefinitionQuery with a SecurityDefinition for
// each instrument. It appends n messages, numbered from seq; with no instruments, that is the one which says so.
func (e *Encoder) AppendInstruments(dst []byte, seq uint64, q *Query, found []Instrument) (_ []byte, n int) {
	if len(found) == 0 {
		return e.AppendQueryRefusal(dst, seq, q, UnknownQuerySymbol, ""), 1
	}
	if q.Kind == DefinitionQuery {
		for i, in := range found {
			dst = e.appendDefinition(dst, seq+uint64(i), q, in, len(found))
		}
		return dst, len(found)
	}
	for fragment := range slices.Chunk(found, listFragment) {
		var at draft
		dst, at = e.beginListing(dst, 'y', seq+uint64(n), q.ID)
		n++
		dst = appendUint(append(dst, "560=0\x01"...), "393=", uint64(len(found)))
		dst = appendChar(dst, "893=", choose(n*listFragment >= len(found), 'Y', 'N'))
		dst = appendUint(dst, "146=", uint64(len(fragment)))
		for _, in := range fragment {
			dst = e.appendInstrument(dst, in, true)
		}
		dst = at.finish(dst)
	}
	return dst, n
}

func (e *Encoder) appendDefinition(dst []byte, seq uint64, q *Query, in Instrument, total int) []byte {
	dst, at := e.beginDefinition(dst, seq, q.ID, choose(e.dialect == FIX42 && len(q.Symbols) == 0, '4', '1'), total)
	return at.finish(e.appendInstrument(dst, in, false))
}

// appendInstrument puts tick and lot in Text wherever the message lacks a field for either.
func (e *Encoder) appendInstrument(dst []byte, in Instrument, listed bool) []byte {
	dst = appendText(dst, "55=", in.Symbol)
	if e.dialect == FIX50SP2 {
		if dst = appendDecimal(dst, "969=", int64(in.Tick)); listed {
			return appendDecimal(dst, "561=", int64(in.Lot))
		}
	}
	if e.dialect == FIX44 {
		dst = appendDecimal(dst, "561=", int64(in.Lot))
	}
	return appendDecimal(decimal.Append(append(dst, "58=tick "...), int64(in.Tick)), ", lot ", int64(in.Lot))
}

func (e *Encoder) beginDefinition(dst []byte, seq uint64, id []byte, response byte, total int) ([]byte, draft) {
	dst, at := e.beginListing(dst, 'd', seq, id)
	if dst = appendChar(dst, "323=", response); e.dialect == FIX42 {
		dst = appendUint(dst, "393=", uint64(total))
	}
	return dst, at
}

// beginListing gives the message its own number for a SecurityResponseID.
func (e *Encoder) beginListing(dst []byte, msgType byte, seq uint64, id []byte) ([]byte, draft) {
	dst, at := e.begin(dst, msgType, seq)
	return appendUint(appendText(dst, "320=", id), "322=", seq), at
}
