package columns

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/sequencer"
)

// ErrMalformed is a block that Pack did not make.
var ErrMalformed = errors.New("the block cannot be unpacked")

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(16*MaxBlock)) })

type unpacker struct {
	context
	parts []byte // of the columns not yet opened
	open  func(*columnIn)
	out   []byte
	body  []byte
}

type columnIn struct {
	numbers, places numbersIn
	words           []byte
	dictionary      [][]byte
	tag             []byte // with its "="
	stamps          stamper
}

type branchIn = tree[columnIn]

// Unpack returns a block's records, which must come to size bytes.
func Unpack(topic sequencer.Topic, block []byte, size int) ([]sequencer.Record, error) {
	z, err := decoder()
	if err != nil {
		return nil, err
	}
	parts, err := z.DecodeAll(block, nil)
	if err != nil {
		return nil, errors.Join(ErrMalformed, err)
	}
	return unpackParts(topic, parts, size)
}

func unpackParts(topic sequencer.Topic, parts []byte, size int) (records []sequencer.Record, err error) {
	u := &unpacker{parts: parts, out: make([]byte, 0, min(max(size, 0), MaxBlock)+64)}
	// Go checks every bound anyway, and a second check of each field would slow every reader of a sound archive.
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil:
		case runtime.Error, overflow:
			records, err = nil, ErrMalformed
		default:
			panic(cause)
		}
	}()
	u.open = func(c *columnIn) {
		c.numbers.open(cutBytes(&u.parts))
		c.places.open(cutBytes(&u.parts))
		c.words = cutBytes(&u.parts)
	}
	root := new(branchIn)
	offsets := root.at(0, u.open)
	count := u.number(offsets)
	if count > maxRecords {
		return nil, ErrMalformed
	}
	for range count {
		start := len(u.out)
		u.section.Offset = u.number(offsets)
		u.message(root.at(1, u.open), schemaOf(topic))
		data := bounded(u.out)[start:len(u.out):len(u.out)]
		records = append(records, sequencer.Record{Offset: sequencer.Offset(u.section.Offset), Data: data})
		u.endRecord(data)
	}
	if len(u.out) != size {
		return nil, ErrMalformed
	}
	return records, nil
}

// overflow stops a block that unpacks to more than any can hold.
type overflow struct{}

func bounded(data []byte) []byte {
	if len(data) > MaxBlock {
		panic(overflow{})
	}
	return data
}

func cutBytes(data *[]byte) []byte {
	first, n := protowire.ConsumeBytes(*data)
	*data = (*data)[n:]
	return first
}

// cutTag takes the next varint off a shape.
func cutTag(shape []byte) (tag uint64, rest []byte) {
	if shape[0] < 0x80 {
		return uint64(shape[0]), shape[1:]
	}
	tag, n := protowire.ConsumeVarint(shape)
	return tag % (2 * maxTag), shape[n:]
}

func (u *unpacker) number(b *branchIn) int64 { return b.column.numbers.next(u.lane) }

func (u *unpacker) word(b *branchIn) ([]byte, int) {
	c := &b.column
	place := int(c.places.next(u.lane))
	if place == len(c.dictionary) {
		c.dictionary = append(c.dictionary, cutBytes(&c.words))
	}
	return c.dictionary[place], place
}

func (u *unpacker) appendWord(dst []byte, b *branchIn) []byte {
	word, _ := u.word(b)
	return bounded(append(dst, word...))
}

func (u *unpacker) message(b *branchIn, s *schema) {
	shape, _ := u.word(b)
	if string(shape) == opaque {
		u.out = u.appendWord(u.out, b.at(0, u.open))
		return
	}
	for place := 0; len(shape) > 0; place++ {
		styled, rest := cutTag(shape)
		shape = rest
		number, wireType := protowire.DecodeTag(styled >> 1)
		f := s.field(number)
		column := b.of(number, f, u.kind, place, u.open)
		if u.putVarint(styled >> 1); wireType == protowire.BytesType {
			u.delimited(column, f, styled&1 == padded)
			continue
		}
		value := uint64(u.number(column))
		if u.note(f.role, value); wireType == protowire.VarintType {
			u.putVarint(value)
		} else {
			u.out = binary.LittleEndian.AppendUint64(u.out, value)
		}
	}
	if s == section {
		u.endSection()
	}
}

// putVarint appends in place, which spares a write barrier.
func (u *unpacker) putVarint(value uint64) {
	for ; value >= 0x80; value >>= 7 {
		u.out = append(u.out, byte(value)|0x80)
	}
	u.out = append(u.out, byte(value))
}

// delimited leaves three bytes for the length, and closes the gap afterwards if it takes fewer.
func (u *unpacker) delimited(b *branchIn, f *field, isPadded bool) {
	at := len(u.out)
	u.out = append(u.out, 0, 0, 0)
	u.content(b, f)
	n := len(bounded(u.out)) - at - 3
	if isPadded {
		u.out[at], u.out[at+1], u.out[at+2] = byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)
		return
	}
	u.out = append(binary.AppendUvarint(u.out[:at], uint64(n)), u.out[at+3:]...)
}

func (u *unpacker) content(b *branchIn, f *field) {
	how := 0
	if f.role == sectionLink || f.role == chainLink {
		how = int(u.number(b))
	}
	switch {
	case how > 0 && f.role == sectionLink:
		earlier := *u.earlier()
		u.out = appendLink(u.out, earlier[len(earlier)-how])
	case how > 0:
		u.out = append(u.out, u.guess()...)
	case f.nested != nil:
		u.message(b, f.nested)
	case f.role == fixText:
		u.messages(b)
	case f.role == serial:
		u.out = u.appendSerial(u.out, b)
	default:
		word, place := u.word(b)
		if u.out = append(u.out, word...); f.role == session {
			u.lane = place
		} else if f.role == chainLink {
			u.learn(word)
		}
	}
}
