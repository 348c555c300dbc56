package disklog

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/raft-wal/segment"

	"fixvenue/sequencer"
)

// contents is what a segment holds.
type contents struct {
	preamble
	places     [][]place // by stream, then by offset
	lastCommit int       // where the last whole commit starts
	used       int       // where it ends
	clean      bool      // it has no records
}

// place is where a record is.
type place struct {
	position uint32 // of its frame
	size     uint32
	sum      uint32
}

// stored is a record of a commit.
type stored struct {
	stream streamID
	place  place
}

func (c *contents) note(records []stored) {
	for _, r := range records {
		c.places[r.stream] = append(c.places[r.stream], r.place)
	}
}

// ends returns where each stream starts in the next segment.
func (c *contents) ends() []streamStart {
	ends := make([]streamStart, len(c.Streams))
	for id, s := range c.Streams {
		s.First += sequencer.Offset(len(c.places[id]))
		ends[id] = s
	}
	return ends
}

// scanner verifies a whole segment. raft-wal's own recovery checks only the last commit, and takes the first
// bad frame header for the end of the log, so it would drop acknowledged records in silence.
type scanner struct {
	contents
	file string
	data []byte // the file, from base on
	base int
	torn int // how many bytes after the last whole commit belong to a torn one
}

// scan returns what came before any damage that is past the preamble, with the error.
func scan(file string, number segmentNumber, data []byte) (*scanner, error) {
	s := &scanner{file: file, data: data}
	if err := s.readPreamble(number, len(data)); err != nil {
		return nil, err
	}
	written := nonZeroLength(data)
	for s.used < written {
		err := s.readCommit()
		if err == nil {
			continue
		}
		// A commit is written only after the one before it is durable, so a later one rules out a torn write.
		for position := s.used + frameHeaderSize; position < written; position += frameHeaderSize {
			if s.markedAt(position) {
				return s, err
			}
		}
		s.torn = written - s.used
		break
	}
	return s, nil
}

// readPreamble allows no tear, since a segment gets its name only once its first commit is durable.
func (s *scanner) readPreamble(number segmentNumber, size int) error {
	text, ok := entryAt(s.data, fileHeaderSize)
	if !ok || !s.finishCommit(fileHeaderSize+frameSize(len(text)), 0) || json.Unmarshal(text, &s.preamble) != nil {
		return s.damage(0, "the preamble does not match its checksum")
	}
	switch {
	case s.Version != formatVersion:
		return fmt.Errorf("%s has format %d, but this release reads only format %d", s.file, s.Version, formatVersion)
	case s.Number != number:
		return s.damage(0, fmt.Sprintf("it holds segment %d", s.Number))
	case size < s.Size:
		return s.damage(size, reasonCut)
	}
	s.places = make([][]place, len(s.Streams))
	return nil
}

func (s *scanner) readCommit() error {
	manifest, ok := entryAt(s.data, s.used-s.base)
	if !ok || !s.markedAt(s.used) || len(manifest)%manifestItemSize != manifestHeaderSize%manifestItemSize ||
		len(manifest) < manifestHeaderSize || le.Uint32(manifest[8:]) != checksum(manifest[manifestHeaderSize:]) {
		return s.damage(s.used, "a manifest does not match its checksum")
	}
	position := s.used + frameSize(len(manifest))
	records := make([]stored, 0, len(manifest)/manifestItemSize)
	for items := manifest[manifestHeaderSize:]; len(items) > 0; items = items[manifestItemSize:] {
		id, sum := streamID(le.Uint32(items)), le.Uint32(items[4:])
		record, ok := entryAt(s.data, position-s.base)
		if !ok || checksum(record) != sum || int(id) >= len(s.Streams) {
			return s.damage(position, reasonRecord)
		}
		records = append(records, stored{id, place{uint32(position), uint32(len(record)), sum}})
		position += frameSize(len(record))
	}
	if !s.finishCommit(position, len(records)) {
		return s.damage(s.used, "a commit does not match its checksum")
	}
	s.note(records)
	return nil
}

// finishCommit moves past the commit frame at a position, if it vouches for everything since the last one.
func (s *scanner) finishCommit(position, records int) bool {
	sum, ok := frameAt(s.data, position-s.base, segment.FrameCommit)
	if !ok || sum != checksum(s.data[s.used-s.base:position-s.base]) {
		return false
	}
	s.lastCommit, s.used, s.clean = s.used, position+frameHeaderSize, records == 0
	return true
}

func (s *scanner) markedAt(position int) bool {
	start := position - s.base + frameHeaderSize
	return start+8 <= len(s.data) && le.Uint64(s.data[start:]) == s.mark(position)
}

func (s *scanner) damage(position int, reason string) error {
	return &DamageError{File: s.file, Byte: position, Reason: reason}
}

// nonZeroLength is the length of data without its trailing zeros, which may be most of a segment.
func nonZeroLength(data []byte) int {
	var zeros [4096]byte
	for bytes.HasSuffix(data, zeros[:]) {
		data = data[:len(data)-len(zeros)]
	}
	return len(bytes.TrimRight(data, "\x00"))
}
