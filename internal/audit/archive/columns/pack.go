package columns

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/sequencer"
)

// MaxBlock is the most that a block's records may come to, in bytes.
const MaxBlock = 4 << 20

// maxRecords is more than a block can have, since a batch's header alone takes over four bytes.
const maxRecords = MaxBlock / 4

// Packer packs blocks, one at a time. The zero value is ready.
type Packer struct {
	context
	zstd    *zstd.Encoder
	columns []*columnOut
	open    func(*columnOut)
}

// columnOut holds numbers, or words, or both. A word is stored once, and is after that its place in the dictionary.
type columnOut struct {
	numbers, places numbersOut
	words           []byte
	dictionary      map[string]int
	stamps          stamper
	last            []byte // most words are the one before
	lastPlace       int
}

type branchOut = tree[columnOut]

// Pack returns a block of one topic's records. It is a zstd frame of each column's three parts, with their lengths.
func (p *Packer) Pack(topic sequencer.Topic, records []sequencer.Record) ([]byte, error) {
	spare := p.columns // the last block's, which are likely to be of the same sizes
	p.context, p.columns = context{}, nil
	p.open = func(c *columnOut) {
		if i := len(p.columns); i < len(spare) {
			c.numbers.values, c.places.values = spare[i].numbers.spare(), spare[i].places.spare()
		}
		p.columns = append(p.columns, c)
	}
	root := new(branchOut)
	offsets := root.at(0, p.open)
	p.number(offsets, int64(len(records)))
	for _, rec := range records {
		p.section.Offset = int64(rec.Offset)
		p.number(offsets, p.section.Offset)
		p.message(root.at(1, p.open), schemaOf(topic), rec.Data)
		p.endRecord(rec.Data)
	}
	return p.compress()
}

func (p *Packer) compress() (_ []byte, err error) {
	if p.zstd == nil {
		if p.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(1<<20), zstd.WithAllLitEntropyCompression(true)); err != nil {
			return nil, err
		}
	}
	var block bytes.Buffer
	p.zstd.Reset(&block)
	for _, c := range p.columns {
		for _, part := range [...][]byte{c.numbers.encode(), c.places.encode(), c.words} {
			// A long part is worth an entropy table of its own.
			if _, err = p.zstd.Write(protowire.AppendBytes(nil, part)); err == nil && len(part) > 256 {
				err = p.zstd.Flush()
			}
			if err != nil {
				return nil, errors.Join(err, p.zstd.Close())
			}
		}
	}
	err = p.zstd.Close()
	return block.Bytes(), err
}

func (p *Packer) number(b *branchOut, value int64) { b.column.numbers.add(value, p.lane) }

func (p *Packer) word(b *branchOut, word []byte) int {
	c := &b.column
	place, known := c.lastPlace, c.dictionary != nil && string(word) == string(c.last)
	if !known {
		place, known = c.dictionary[string(word)]
		c.last = append(c.last[:0], word...)
	}
	if !known {
		if c.dictionary == nil {
			c.dictionary = map[string]int{}
		}
		place = len(c.dictionary)
		c.dictionary[string(word)], c.words = place, protowire.AppendBytes(c.words, word)
	}
	c.lastPlace = place
	c.places.add(int64(place), p.lane)
	return place
}

// message stores the shape, then each field. Whether a link can be derived is known only on reaching it, so that
// is a number of the link's own.
func (p *Packer) message(b *branchOut, s *schema, data []byte) {
	var (
		room    [32]piece
		scratch [96]byte
	)
	pieces, ok := parse(room[:0], data)
	if !ok {
		p.asItIs(b, data)
		return
	}
	shape := scratch[:0]
	for _, f := range pieces {
		shape = binary.AppendUvarint(shape, f.tag<<1|f.style)
	}
	p.word(b, shape)
	for place, piece := range pieces {
		number := protowire.Number(piece.tag >> 3)
		f := s.field(number)
		column := b.of(number, f, p.kind, place, p.open)
		if protowire.Type(piece.tag&7) == protowire.BytesType {
			p.content(column, f, piece.bytes)
		} else {
			p.number(column, int64(piece.value))
			p.note(f.role, piece.value)
		}
	}
	if s == section {
		p.endSection()
	}
}

func (p *Packer) asItIs(b *branchOut, data []byte) {
	p.word(b, []byte(opaque))
	p.word(b.at(0, p.open), data)
}

func (p *Packer) content(b *branchOut, f *field, data []byte) {
	switch {
	case f.role == sectionLink && p.derive(b, p.distanceTo(data)):
	case f.role == chainLink && p.derive(b, boolTo(len(data) > 0 && bytes.Equal(data, p.guess()))):
	case f.role == chainLink:
		p.word(b, data)
		p.learn(data)
	case f.nested != nil:
		p.message(b, f.nested, data)
	case f.role == fixText:
		p.messages(b, data)
	case f.role == serial:
		p.serial(b, data)
	case f.role == session:
		p.lane = p.word(b, data)
	default:
		p.word(b, data)
	}
}

func (p *Packer) derive(b *branchOut, how int) bool {
	p.number(b, int64(how))
	return how > 0
}

// distanceTo returns how many of the session's sections back a link points, or zero.
func (p *Packer) distanceTo(link []byte) int {
	var (
		room    [4]piece
		scratch [48]byte
	)
	pieces, _ := parse(room[:0], link)
	at, earlier := slices.IndexFunc(pieces, func(f piece) bool { return f.tag == 2<<3 }), *p.earlier()
	if at < 0 || len(earlier) == 0 {
		return 0
	}
	back := earlier[len(earlier)-1].Number - pieces[at].value
	if back >= uint64(len(earlier)) || !bytes.Equal(link, appendLink(scratch[:0], earlier[len(earlier)-1-int(back)])) {
		return 0
	}
	return 1 + int(back)
}

func boolTo(b bool) int {
	if b {
		return 1
	}
	return 0
}
