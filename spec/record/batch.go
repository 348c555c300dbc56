// Package record is the schema of the venue's logs: the Protobuf messages of venue.proto, encoded and decoded
// without allocation. Decoded byte slices alias their input.
package record

import (
	"bytes"
	"fmt"

	"fixvenue/book"
)

// Batch is one record of a log.
type Batch struct {
	Writer  Writer
	Counter uint64
	Epoch   book.Epoch
	First   book.EventNum
	Chain   // in the journal: as far as the writer had read
	Items   Items
}

// Version is the format that this release reads and writes.
const Version = 1

// Writer names one appender for the life of its process.
type Writer uint64

// Items is a run of encoded items. Runs can be joined with append, and cut between items.
type Items []byte

const (
	itemsField = 6
	// MaxHeader is the most that a batch adds to its items.
	MaxHeader = 96
)

// Encode returns the batch as a new record.
func (b *Batch) Encode() []byte {
	var scratch [MaxHeader]byte
	header := putInt(scratch[:0], 1, Version)
	header = putFixed(header, 2, b.Writer)
	header = putInt(header, 3, b.Counter)
	header = putInt(header, 4, b.Epoch)
	header = putInt(header, 5, b.First)
	if b.Seen > 0 {
		header = putBytes(putInt(header, 7, b.Seen), 8, b.Link[:])
	}
	return bytes.Join([][]byte{header, b.Items}, nil)
}

// DecodeBatch reads a record's header. It refuses a version that it does not know.
func DecodeBatch(data []byte) (Batch, error) {
	var (
		b       Batch
		version uint64
	)
	f := fields{rest: data}
	for rest := data; b.Items == nil && f.next(); rest = f.rest {
		switch f.num {
		case 1:
			version = f.value
		case 2:
			b.Writer = Writer(f.value)
		case 3:
			b.Counter = f.value
		case 4:
			b.Epoch = book.Epoch(f.value)
		case 5:
			b.First = book.EventNum(f.value)
		case 7:
			b.Seen = f.value
		case 8:
			copy(b.Link[:], f.bytes)
		case itemsField:
			b.Items = rest
		}
	}
	if f.err == nil && version != Version {
		return Batch{}, fmt.Errorf("the record has format version %d, and this release reads only version %d", version, Version)
	}
	return b, f.err
}

// Next removes the first item and returns it.
func (items *Items) Next() ([]byte, error) { return cut((*[]byte)(items), itemsField) }

// SessionOf returns the session of an encoded command, event or section, without decoding the rest.
func SessionOf(item []byte) []byte {
	if f := (fields{rest: item}); f.next() && f.num == 1 {
		return f.bytes
	}
	return nil
}
