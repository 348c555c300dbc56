package fix

import (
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

// Parts is how many messages answer a ListQuery or a DefinitionQuery that has found so many instruments.
func (q *Query) Parts(found int) int {
	if q.Kind == ListQuery {
		found = (found + listFragment - 1) / listFragment
	}
	return max(found, 1)
}

// AppendInstruments appends one of a query's Parts, counting from zero: a fragment of a SecurityList, or one
// instrument's SecurityDefinition. With no instruments, it is the message that says so.
func (e *Encoder) AppendInstruments(dst []byte, seq uint64, q *Query, found []Instrument, part int) []byte {
	if len(found) == 0 {
		return e.AppendQueryRefusal(dst, seq, q, UnknownQuerySymbol, "")
	}
	if q.Kind == DefinitionQuery {
		dst, at := e.beginDefinition(dst, seq, q.ID, choose(e.dialect == FIX42 && len(q.Symbols) == 0, '4', '1'), len(found))
		return at.finish(e.appendInstrument(dst, found[part], false))
	}
	end := min((part+1)*listFragment, len(found))
	fragment := found[part*listFragment : end]
	dst, at := e.beginListing(dst, 'y', seq, q.ID)
	dst = appendUint(append(dst, "560=0\x01"...), "393=", uint64(len(found)))
	dst = appendUint(appendChar(dst, "893=", choose(end == len(found), 'Y', 'N')), "146=", uint64(len(fragment)))
	for _, in := range fragment {
		dst = e.appendInstrument(dst, in, true)
	}
	return at.finish(dst)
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
