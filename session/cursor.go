package session

import (
	"bytes"
	"context"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// cursor is a line's place in one shard's events.
type cursor struct {
	line     *Line
	feed     *feed
	box      *mailbox
	reported book.EventNum         // the last event put in a batch
	runs     []run                 // what is left of the last record looked at
	scan     sequencer.EventReader // just after that record
}

func (c *cursor) fill(ctx context.Context, batch *Reports) error {
	for len(batch.events) < maxReports {
		if len(c.runs) == 0 {
			c.reported = max(c.reported, c.scan.Last)
			if more, err := c.advance(ctx); err != nil || !more {
				batch.through = c.reported
				return err
			}
			continue
		}
		r := &c.runs[0]
		item, err := r.events.Next()
		if err != nil {
			return err
		}
		if r.first > c.reported {
			batch.events, c.reported = append(batch.events, item), r.first
		}
		if r.first++; len(r.events) == 0 {
			c.runs = c.runs[1:]
		}
	}
	batch.through = c.reported
	return nil
}

// advance moves to the next record that may have events for the member, and reports whether there is one.
func (c *cursor) advance(ctx context.Context) (bool, error) {
	p, ok := c.feed.parcelAfter(c.box, c.reported)
	if !ok {
		return false, nil
	}
	if p.runs != nil {
		c.runs, c.scan = p.runs, p.reader(p.To+1, p.Last)
		return true, nil
	}
	if c.scan.Next <= p.From {
		c.scan = p.reader(p.From, p.Before)
	}
	records, err := c.feed.keeper.Log.Read(ctx, c.feed.stream, c.scan.Next, 1)
	if err != nil {
		return false, err
	}
	first := c.scan.Last + 1
	events, err := c.scan.Read(records[0])
	if err != nil {
		return false, err
	}
	return true, eachRun(events, first, func(session []byte, r run) error {
		if firm := c.line.terms.CopyOf; bytes.Equal(session, c.line.session.name) || firm != "" && firm == string(r.firm()) {
			c.runs = append(c.runs, r)
		}
		return nil
	})
}
