package disklog

import (
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// stream is the part of one stream that is in memory: every unflushed record, and some before them.
type stream struct {
	id     streamID
	first  sequencer.Offset // of recent[0]
	recent [][]byte
	grown  wake.Cond
}

// streamID is a stream's position in a segment's preamble. It never changes, since new streams go last.
type streamID uint32

func (s *stream) end() sequencer.Offset { return s.first + sequencer.Offset(len(s.recent)) }

func (s *stream) add(record []byte) sequencer.Offset {
	s.recent = append(s.recent, record)
	s.grown.Broadcast()
	return s.end() - 1
}

func (s *stream) read(from sequencer.Offset, limit int) []sequencer.Record {
	found := sequencer.UpTo(limit, s.recent[from-s.first:], func(data []byte) int { return len(data) })
	records := make([]sequencer.Record, len(found))
	for i, data := range found {
		records[i] = sequencer.Record{Offset: from + sequencer.Offset(i), Data: data[:len(data):len(data)]}
	}
	return records
}

// cache bounds the memory that flushed records hold, by forgetting the oldest of any stream first.
type cache struct {
	order []*stream // one for each flushed record in memory
	held  int64
}

func (c *cache) admit(batch []queued, limit int64) {
	for _, q := range batch {
		c.order = append(c.order, q.stream)
		c.held += weight(cap(q.data))
	}
	for c.held > limit {
		s := c.order[0]
		c.order = c.order[1:]
		c.held -= weight(cap(s.recent[0]))
		s.recent[0] = nil
		s.recent = s.recent[1:]
		s.first++
	}
}

// weight adds a record's bookkeeping to its size, so that the bounds hold for tiny records too.
func weight(size int) int64 { return int64(size) + 64 }
