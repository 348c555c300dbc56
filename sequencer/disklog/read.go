package disklog

import (
	"sort"

	"fixvenue/sequencer"
)

// readStored reads from the one segment that holds an offset. It is called with the lock held, and releases it
// while it reads.
func (l *Log) readStored(id streamID, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	number, first, places, history := l.tail.Number, l.tail.Streams[id].First, l.tail.places[id], l.sealed
	l.mu.Unlock()
	defer l.mu.Lock()

	if from >= first {
		places = places[from-first:]
	} else {
		s := history[sort.Search(len(history), func(i int) bool { return history[i].span(id).end > from })]
		var err error
		if places, err = s.places(l.dir, id, from, limit); err != nil {
			return nil, err
		}
		number = s.number
	}
	places = upTo(limit, places, func(p place) int { return int(p.size) })
	return readRecords(l.dir, number, from, places)
}

// maxGap is how many bytes of other streams are worth reading to save a system call.
const maxGap = 512

func readRecords(dir directory, number segmentNumber, from sequencer.Offset, places []place) ([]sequencer.Record, error) {
	segment, err := dir.sources.open(dir.segmentPath(number), places[0].start())
	if err != nil {
		return nil, err
	}
	defer segment.release()
	records := make([]sequencer.Record, 0, len(places))
	for len(places) > 0 {
		n := 1
		for n < len(places) && places[n].start()-places[n-1].end() <= maxGap {
			n++
		}
		start := places[0].start()
		run, err := segment.read(start, places[n-1].end()-start)
		if err != nil {
			return nil, err
		}
		for _, p := range places[:n] {
			data, ok := entryAt(run, p.start()-start)
			if !ok || len(data) != int(p.size) || checksum(data) != p.sum {
				return nil, segment.damage(p.start(), reasonRecord)
			}
			records = append(records, sequencer.Record{Offset: from + sequencer.Offset(len(records)), Data: data})
		}
		places = places[n:]
	}
	return records, nil
}

func (p place) start() int { return int(p.position) }
func (p place) end() int   { return p.start() + frameHeaderSize + int(p.size) }
