package disklog

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/hashicorp/raft-wal/segment"

	"fixvenue/sequencer"
)

// A segment is a raft-wal file: a header, then commits, then the zeros that it was allocated with. A commit is
// some entries and a frame with their checksum. Each frame has an 8-byte header and is padded to 8 bytes.
//
//	first commit:  preamble (JSON)
//	the others:    manifest, record, record…
//	manifest:      mark u64, checksum u32 of the rest, then for each record: stream u32, checksum u32
//
// Records are entries of their own, so that they need no copy to get a header. Numbers are little-endian, and
// checksums are CRC-32C.
const (
	formatVersion      = 1
	fileHeaderSize     = 32
	frameHeaderSize    = 8
	manifestHeaderSize = 12
	manifestItemSize   = 8
)

// preamble makes a segment readable without the ones before it.
type preamble struct {
	Version int           `json:"version"`
	Number  segmentNumber `json:"segment"`
	Size    int           `json:"size"` // of the file, which never changes
	Salt    uint64        `json:"salt"`
	Streams []streamStart `json:"streams"`
}

// segmentNumber counts segments from one.
type segmentNumber uint64

// streamStart is the offset that a stream's first record in a segment has, or would have.
type streamStart struct {
	Topic sequencer.Topic  `json:"topic"`
	Shard int              `json:"shard"`
	First sequencer.Offset `json:"first"`
}

func (s streamStart) name() sequencer.Stream { return sequencer.Stream{Topic: s.Topic, Shard: s.Shard} }

// mark identifies the manifest at a position even when the frames before it are lost. The salt is random, so
// the bytes of a record cannot imitate one.
func (p *preamble) mark(position int) uint64 { return p.Salt ^ uint64(position) }

func appendManifest(out []byte, mark uint64, batch []queued) []byte {
	start := len(out)
	out = le.AppendUint32(le.AppendUint64(out, mark), 0)
	for _, q := range batch {
		out = le.AppendUint32(le.AppendUint32(out, uint32(q.stream.id)), q.sum)
	}
	le.PutUint32(out[start+8:], checksum(out[start+manifestHeaderSize:]))
	return out
}

// entryAt returns the payload of the entry whose frame starts at a position, if there is a whole one.
func entryAt(data []byte, position int) ([]byte, bool) {
	size, ok := frameAt(data, position, segment.FrameEntry)
	start := position + frameHeaderSize
	if !ok || int(size) > len(data)-start {
		return nil, false
	}
	end := start + int(size)
	return data[start:end:end], true
}

// frameAt returns a frame header's number: an entry's size, or a commit's checksum.
func frameAt(data []byte, position int, kind uint8) (uint32, bool) {
	if position+frameHeaderSize > len(data) || le.Uint32(data[position:]) != uint32(kind) {
		return 0, false
	}
	return le.Uint32(data[position+4:]), true
}

func frameSize(payload int) int { return frameHeaderSize + (payload+7)&^7 }

// commitOverhead is the size of a commit without its records' frames.
func commitOverhead(records int) int {
	return frameSize(manifestHeaderSize+records*manifestItemSize) + frameHeaderSize
}

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// DamageError says where stored bytes are not what was written.
type DamageError struct {
	File   string
	Byte   int // the start of the damaged record or commit, or where a cut file ends
	Reason string
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged at byte %d: %s", e.File, e.Byte, e.Reason)
}

const (
	reasonMissing = "the file is missing"
	reasonCut     = "the file is cut short"
	reasonRecord  = "a record does not match its checksum"
)

// Lost reports whether bytes are gone, and not merely different.
func (e *DamageError) Lost() bool { return e.Reason == reasonMissing || e.Reason == reasonCut }
