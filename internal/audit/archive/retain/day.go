package retain

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"fixvenue/book"
	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// daySealer writes one file. A stream's day ends before its first record of a later one, except that it goes on
// for as long as the file has an effect without its cause.
type daySealer struct {
	*sealer
	*archive.Writer
	until  book.Time
	events []book.EventNum // by shard: the last that the journal has reported
	done   int64           // records, for progress
	total  int64
}

func (z *sealer) sealDay(ctx context.Context, name string, until book.Time) (*archive.File, error) {
	w, err := archive.Create(z.dir, z.archive.Last(), &z.state)
	if err != nil {
		return nil, err
	}
	defer w.Abandon()
	w.Venue, w.Day, w.Shards = z.venue, name, z.store.Shards()
	d := &daySealer{sealer: z, Writer: w, until: until, events: make([]book.EventNum, w.Shards)}
	for stream, end := range z.ends {
		_, from := z.archive.Span(stream)
		d.done, d.total = d.done+int64(from), d.total+int64(end)
	}
	err = d.copy(ctx, store.Journal, func() bool { return false }, d.readJournal)
	for shard := 0; shard < w.Shards && err == nil; shard++ {
		err = d.copyShard(ctx, shard)
	}
	if err != nil {
		return nil, err
	}
	checked := int64(0)
	return w.Seal(ctx, &z.state, z.Key, z.store.Live(), func(bytes int) {
		checked += int64(bytes)
		z.store.Report("Checking "+name, checked, w.Size)
	})
}

func (d *daySealer) copy(ctx context.Context, stream sequencer.Stream, owing func() bool, read func(sequencer.Record) error) error {
	_, from := d.archive.Span(stream)
	now := book.Time(d.Now.UnixNano())
	return d.Add(stream, from, func(add func(sequencer.Record) error) error {
		for rec, err := range sequencer.Scan(ctx, d.store.Live(), stream, from, d.ends[stream]) {
			if err != nil {
				return err
			}
			// A time that has not come is a clock's mistake, and must not hold a stream back until it has.
			if t := timeOf(stream.Topic, rec, d.until); t >= d.until && t <= now && !owing() {
				break
			}
			if err := read(rec); err != nil {
				return fmt.Errorf("%s at offset %d: %w; run fixvenue audit verify", stream, rec.Offset, err)
			}
			if err := add(rec); err != nil {
				return err
			}
			if d.done++; d.done%64 == 0 {
				d.store.Report("Sealing "+d.Day, d.done, d.total)
			}
		}
		return nil
	})
}

func (d *daySealer) readJournal(rec sequencer.Record) error {
	d.state.Chain.Add(rec.Data)
	return d.state.Journal.Read(rec, func(s *record.Section, verdict sequencer.Verdict) error {
		for shard, cursor := range s.Cursors[:min(len(s.Cursors), len(d.events))] {
			d.events[shard] = max(d.events[shard], cursor.Event)
		}
		for entries := s.Entries; len(entries) > 0 && verdict == sequencer.Counts; {
			entry, err := entries.Next()
			if err != nil {
				return err
			}
			switch entry.Kind {
			case record.Received, record.Taken, record.Sent, record.Resent:
				d.Text += int64(len(entry.Data))
				for rest := entry.Data; len(rest) > 0 && !entry.Again; d.Messages++ {
					_, rest = fix.Split(rest)
				}
			}
		}
		return nil
	})
}

func (d *daySealer) copyShard(ctx context.Context, shard int) error {
	events, commands := &d.state.Events[shard], &d.state.Commands[shard]
	var last record.Items // the last record's that had any events
	err := d.copy(ctx, sequencer.Stream{Topic: sequencer.Events, Shard: shard}, func() bool { return events.Last < d.events[shard] },
		func(rec sequencer.Record) error {
			unseen, err := events.Read(rec)
			if len(unseen) > 0 {
				last = unseen
			}
			return err
		})
	var ev book.Event
	for err == nil && len(last) > 0 {
		err = last.NextEvent(&ev)
	}
	if err == nil {
		err = d.copy(ctx, sequencer.Stream{Topic: sequencer.Commands, Shard: shard}, func() bool { return commands.Seq < ev.Seq },
			func(rec sequencer.Record) error { return commands.Read(rec, func(*book.Command) {}) })
	}
	if err != nil {
		return err
	}
	return d.copySnapshot(ctx, shard)
}

// copySnapshot keeps the day's last, so that the next day's book can be rebuilt without every earlier file.
func (d *daySealer) copySnapshot(ctx context.Context, shard int) error {
	shelf := d.store.Shelf(sequencer.Snapshots, shard)
	shelf.Log = d.store.Live()
	_, from := d.archive.Span(shelf.Stream)
	var first, end sequencer.Offset
	_, err := shelf.Find(ctx, func(saved *sequencer.Saved) (bool, error) {
		if saved.First < from {
			return true, nil // there is none that is new
		}
		r := bufio.NewReader(saved)
		readers, err := sequencer.ReadReaders(r)
		if err != nil || readers.Commands.Next > d.state.Commands[shard].Next {
			return false, err
		}
		if _, err = io.Copy(io.Discard, r); err == nil {
			first, end = saved.First, saved.Last+1
		}
		return true, err
	})
	if err != nil {
		return err
	}
	return d.Add(shelf.Stream, from, func(add func(sequencer.Record) error) error {
		return sequencer.Follow(ctx, shelf.Log, shelf.Stream, first, end, add)
	})
}
