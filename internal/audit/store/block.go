package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// block describes a run of records, so that a search can pass over it, or read it without those before it.
type block struct {
	Extent
	Keys    bloom
	Dropped []drop // in order
}

// Extent is the offsets [From, To), and bounds on the times in them, which need not be in order.
// It is exported for gob.
type Extent struct {
	From, To         sequencer.Offset
	Earliest, Latest book.Time
}

func emptyAt(offset sequencer.Offset) Extent {
	return Extent{From: offset, To: offset, Earliest: math.MaxInt64, Latest: math.MinInt64}
}

func (e *Extent) note(t book.Time) { e.Earliest, e.Latest = min(e.Earliest, t), max(e.Latest, t) }

// drop is an item that does not count: one section, or every event of its record up to and including this one.
type drop struct {
	Offset sequencer.Offset
	Item   int
}

func (b *block) dropsAt(offset sequencer.Offset) []drop {
	byOffset := func(d drop, offset sequencer.Offset) int { return cmp.Compare(d.Offset, offset) }
	first, _ := slices.BinarySearchFunc(b.Dropped, offset, byOffset)
	end, _ := slices.BinarySearchFunc(b.Dropped, offset+1, byOffset)
	return b.Dropped[first:end]
}

// place is all that the blocks after it depend on. One of the readers is in use, according to the stream.
type place struct {
	Journal sequencer.JournalReader
	Events  sequencer.EventReader
	Last    uint64 // the hash of the record before, which ties an index to its log
}

func (p *place) next() sequencer.Offset { return max(p.Journal.Next, p.Events.Next) }
func (p *place) clone() place           { return place{p.Journal.Clone(), p.Events.Clone(), p.Last} }

// sketcher makes blocks of a stream's records.
type sketcher struct {
	place
	topic sequencer.Topic
	block block
	bytes int
	last  []byte
	event book.Event
}

func newSketcher(topic sequencer.Topic, from *place) *sketcher {
	return &sketcher{place: from.clone(), topic: topic, block: block{Extent: emptyAt(from.next()), Keys: make(bloom, bloomSize)}}
}

func (s *sketcher) add(rec sequencer.Record) error {
	s.block.To, s.bytes, s.last = rec.Offset+1, s.bytes+len(rec.Data), rec.Data
	if s.topic == sequencer.Journal {
		return s.addSections(rec)
	}
	return s.addEvents(rec)
}

// finish returns the block so far, and starts the next.
func (s *sketcher) finish() block {
	b := s.block
	b.Keys = b.Keys.fitted()
	clear(s.block.Keys)
	s.block, s.bytes, s.Last = block{Extent: emptyAt(b.To), Keys: s.block.Keys}, 0, xxhash.Sum64(s.last)
	return b
}

func (s *sketcher) addSections(rec sequencer.Record) error {
	b, item := &s.block, -1
	return s.Journal.Read(rec, func(section *record.Section, verdict sequencer.Verdict) error {
		if item++; verdict != sequencer.Counts {
			b.Dropped = append(b.Dropped, drop{rec.Offset, item})
		}
		b.Keys.add(sessionKey(section.Session))
		for entries := section.Entries; len(entries) > 0; {
			entry, err := entries.Next()
			if err != nil {
				return err
			}
			b.note(entry.Time)
			eachID(entry.Data, func(id []byte) { b.Keys.add(idKey(id)) })
		}
		return nil
	})
}

func (s *sketcher) addEvents(rec sequencer.Record) error {
	b, ev, before := &s.block, &s.event, s.Events.Last
	events, err := s.Events.Read(rec)
	if err != nil {
		return err
	}
	if batch, _ := record.DecodeBatch(rec.Data); len(events) < len(batch.Items) { // Read has decoded it once
		last := math.MaxInt32
		if len(events) > 0 {
			last = int(before - batch.First)
		}
		b.Dropped = append(b.Dropped, drop{rec.Offset, last})
	}
	for len(events) > 0 {
		if err := events.NextEvent(ev); err != nil {
			return err
		}
		b.note(ev.Time)
		b.Keys.add(sessionKey(ev.Session))
		b.Keys.add(idKey(ev.ClOrdID))
		b.Keys.add(numberKey(uint64(ev.OrderID)))
		if len(ev.OrigClOrdID) > 0 {
			b.Keys.add(idKey(ev.OrigClOrdID))
		}
		if ev.TradeID != 0 {
			b.Keys.add(numberKey(uint64(ev.TradeID)))
		}
	}
	return nil
}
