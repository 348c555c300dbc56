package disklog

import (
	"errors"
	"hash/crc32"
	"os"

	"fixvenue/sequencer"
)

// sealed is a full segment. Its places stay on disk, in an index file that groups them by stream:
//
//	header:  number of streams u32, checksum u32, then for each stream: first offset u64, end offset u64
//	place:   position u32, size u32, the record's checksum u32, this place's checksum u32
//
// raft-wal's index and reader go unused: they know nothing of streams, verify nothing, and read 64 KiB for
// every record.
type sealed struct {
	number segmentNumber
	spans  []span    // by stream; streams that were added later have none
	err    error     // why it cannot be read
	held   [][]place // by stream, where a Reader found no index
}

// span is a stream's offsets in one segment.
type span struct{ first, end sequencer.Offset }

const (
	indexHeaderSize = 8
	spanSize        = 16
	placeSize       = 16
	maxPlacesRead   = 1024
	reasonIndex     = "the index does not match its checksum; delete it, and the next start builds it again"
)

// indexSum ties a part of an index to its segment and its position, so that a misplaced one does not pass.
func indexSum(number segmentNumber, position int, data []byte) uint32 {
	return crc32.Update(uint32(number)<<16^uint32(position), castagnoli, data)
}

func (c *contents) unindexed() sealed {
	s := sealed{number: c.Number, spans: make([]span, len(c.Streams)), held: c.places}
	for id, end := range c.ends() {
		s.spans[id] = span{c.Streams[id].First, end.First}
	}
	return s
}

// seal writes a segment's index.
func seal(dir directory, c *contents) (sealed, error) {
	s := c.unindexed()
	if dir.lock == nil {
		return s, nil
	}
	s.held = nil
	index := le.AppendUint32(le.AppendUint32(nil, uint32(len(c.Streams))), 0)
	for _, span := range s.spans {
		index = le.AppendUint64(le.AppendUint64(index, uint64(span.first)), uint64(span.end))
	}
	le.PutUint32(index[4:], indexSum(s.number, 0, index[indexHeaderSize:]))
	for _, places := range c.places {
		for _, p := range places {
			start := len(index)
			index = le.AppendUint32(le.AppendUint32(le.AppendUint32(index, p.position), p.size), p.sum)
			index = le.AppendUint32(index, indexSum(s.number, start, index[start:]))
		}
	}
	return s, dir.write(dir.indexPath(s.number), index)
}

// loadSealed reads only the header of a segment's index. The index is built again if a crash came before it.
func loadSealed(dir directory, number segmentNumber, maxStreams int) (sealed, error) {
	s := sealed{number: number}
	if _, err := os.Stat(dir.indexPath(number)); errors.Is(err, os.ErrNotExist) {
		scanned, err := dir.scan(number)
		if err != nil {
			return s, err
		}
		if scanned.torn > 0 {
			return s, scanned.readCommit() // only the last segment can be torn
		}
		return seal(dir, &scanned.contents)
	}
	index, err := dir.sources.open(dir.indexPath(number), 0)
	if err != nil {
		return s, err
	}
	defer index.release()
	header, err := index.read(0, indexHeaderSize)
	if err != nil {
		return s, err
	}
	streams := int(le.Uint32(header))
	if streams > maxStreams {
		return s, index.damage(0, reasonIndex)
	}
	spans, err := index.read(indexHeaderSize, streams*spanSize)
	if err != nil {
		return s, err
	}
	if le.Uint32(header[4:]) != indexSum(number, 0, spans) {
		return s, index.damage(0, reasonIndex)
	}
	for ; len(spans) > 0; spans = spans[spanSize:] {
		s.spans = append(s.spans, span{sequencer.Offset(le.Uint64(spans)), sequencer.Offset(le.Uint64(spans[8:]))})
	}
	return s, nil
}

func (s sealed) span(id streamID) span {
	if int(id) >= len(s.spans) {
		return span{}
	}
	return s.spans[id]
}

// places returns where the records from an offset on are: at least one, and no more than limit bytes could need.
func (s sealed) places(dir directory, id streamID, from sequencer.Offset, limit int) ([]place, error) {
	if s.err != nil {
		return nil, s.err
	}
	if s.held != nil {
		return s.held[id][from-s.spans[id].first:], nil
	}
	position := indexHeaderSize + len(s.spans)*spanSize + int(from-s.spans[id].first)*placeSize
	for _, before := range s.spans[:id] {
		position += int(before.end-before.first) * placeSize
	}
	index, err := dir.sources.open(dir.indexPath(s.number), position)
	if err != nil {
		return nil, err
	}
	defer index.release()
	places := make([]place, min(int(s.spans[id].end-from), max(limit, 1), maxPlacesRead))
	data, err := index.read(position, len(places)*placeSize)
	if err != nil {
		return nil, err
	}
	for i := range places {
		if le.Uint32(data[12:]) != indexSum(s.number, position, data[:12]) {
			return nil, index.damage(position, reasonIndex)
		}
		places[i] = place{le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:])}
		data, position = data[placeSize:], position+placeSize
	}
	return places, nil
}
