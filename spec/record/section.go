package record

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/book"
)

// Section is what one session added to the journal in one step, and where that left it.
type Section struct {
	Session []byte
	Epoch   book.Epoch // zero for entries outside the session's sequence
	Number  uint64     // zero for a fence
	Position
	Previous, Skip Link
	Refused        []uint32 // checksums of the ClOrdIDs that the gateway refused by itself
	Entries        Entries
}

const entriesField = 10

// AppendSection adds s to a run of items.
func AppendSection(dst Items, s *Section) Items {
	dst, start := begin(dst, itemsField)
	dst = putBytes(dst, 1, s.Session)
	dst = putInt(dst, 2, s.Epoch)
	dst = putInt(dst, 3, s.Number)
	dst = putInt(dst, 4, s.Resets)
	dst = putInt(dst, 5, s.NextIn)
	dst = putInt(dst, 6, s.NextOut)
	for _, cursor := range s.Cursors {
		nested, from := begin(dst, 7)
		nested = putInt(putInt(nested, 1, cursor.Event), 2, cursor.Unanswered)
		if cursor.Unanswered > 0 {
			nested = putLink(nested, 3, cursor.Earlier)
		}
		dst = end(nested, from)
	}
	dst = putInt(dst, 13, s.Dialect)
	dst = putBytes(dst, 12, s.Spent)
	dst = putFixed(dst, 14, s.Began)
	dst = putInt(dst, 16, s.Rewinds)
	dst = putBytes(dst, 17, s.Firm)
	for _, g := range s.Gatherings {
		nested, from := begin(dst, 15)
		nested = putInt(putInt(nested, 1, g.Resets), 2, g.MsgSeqNum)
		dst = end(putInt(putInt(putInt(nested, 3, g.Shards), 4, g.Count), 5, g.Reason), from)
	}
	dst = putLink(dst, 8, s.Previous)
	dst = putLink(dst, 9, s.Skip)
	if len(s.Refused) > 0 {
		packed, from := begin(dst, 11)
		for _, sum := range s.Refused {
			packed = protowire.AppendFixed32(packed, sum)
		}
		dst = end(packed, from)
	}
	return end(append(dst, s.Entries...), start)
}

// DecodeSection overwrites s with an item, reusing its slices. The entries stay encoded.
func DecodeSection(item []byte, s *Section) error {
	*s = Section{Position: Position{Cursors: s.Cursors[:0]}, Refused: s.Refused[:0]}
	f := fields{rest: item}
	for rest := item; s.Entries == nil && f.next(); rest = f.rest {
		switch f.num {
		case 1:
			s.Session = f.bytes
		case 2:
			s.Epoch = book.Epoch(f.value)
		case 3:
			s.Number = f.value
		case 4:
			s.Resets = f.value
		case 5:
			s.NextIn = f.value
		case 6:
			s.NextOut = f.value
		case 7:
			s.Cursors = append(s.Cursors, f.cursor())
		case 8:
			s.Previous = f.link()
		case 9:
			s.Skip = f.link()
		case 11:
			for packed := f.bytes; len(packed) >= 4; packed = packed[4:] {
				s.Refused = append(s.Refused, binary.LittleEndian.Uint32(packed))
			}
		case 12:
			s.Spent = f.bytes
		case 13:
			s.Dialect = uint8(f.value)
		case 14:
			s.Began = book.Time(f.value)
		case 15:
			s.Gatherings = append(s.Gatherings, f.gathering())
		case 16:
			s.Rewinds = f.value
		case 17:
			s.Firm = f.bytes
		case entriesField:
			s.Entries = rest
		}
	}
	return f.err
}
