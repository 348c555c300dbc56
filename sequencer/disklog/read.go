package disklog

import (
	"sort"

	"fixvenue/sequencer"
)

// view is where one stream's stored records were at some moment. It needs no lock, since its slices only grow.
type view struct {
	dir    directory
	id     streamID
	sealed []sealed
	tail   segmentNumber
	first  sequencer.Offset // in the tail
	places []place          // in the tail
}

func (c *contents) view(dir directory, id streamID, sealed []sealed) view {
	return view{dir: dir, id: id, sealed: sealed, tail: c.Number, first: c.Streams[id].First, places: c.places[id]}
}

// readStored is called with the lock held, and releases it while it reads.
func (l *Log) readStored(id streamID, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	v := l.tail.view(l.dir, id, l.sealed)
	l.mu.Unlock()
	defer l.mu.Lock()
	return v.read(from, limit)
}

// read reads from the one segment that holds an offset. Another process may have pruned that since the log was
// opened. Offset zero is how callers ask, so it is not answered from a file that merely happens to be still open.
func (v view) read(from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	records, err := v.readSegment(from, limit)
	if err != nil || from == 0 {
		if cut, _ := v.dir.pruned(); from < cut.first(v.id) { // without a readable mark, the first answer stands
			v.dir.sources.shed()
			return nil, &sequencer.PrunedError{First: cut.first(v.id)}
		}
	}
	return records, err
}

func (v view) readSegment(from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	number, places := v.tail, v.places
	if from >= v.first {
		places = places[from-v.first:]
	} else {
		s := v.sealed[sort.Search(len(v.sealed), func(i int) bool { return v.sealed[i].span(v.id).end > from })]
		var err error
		if places, err = s.places(v.dir, v.id, from, limit); err != nil {
			return nil, err
		}
		number = s.number
	}
	places = sequencer.UpTo(limit, places, func(p place) int { return int(p.size) })
	return readRecords(v.dir, number, from, places)
}

// maxGap is how many bytes of other streams are worth reading to save a system call.
const maxGap = 2048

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
