package session

import (
	"context"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Reports is a batch of one shard's events for the member. The zero value is empty.
type Reports struct {
	shard   int
	events  [][]byte
	through book.EventNum
}

// maxReports is how many reports are numbered in one step. The largest fit in a section beside a full draft.
const maxReports = 256

// SetReporting starts or stops reports. They may flow only between the answer to a Logon and the next Logon.
func (l *Line) SetReporting(on bool) {
	l.numbering.Lock()
	defer l.numbering.Unlock()
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	l.reporting = on && !l.loggedOut
	s.changed.Broadcast()
}

// AwaitReports waits until the member can be sent more, and fills batch unless it is still waiting to be sent.
func (l *Line) AwaitReports(ctx context.Context, batch *Reports) error {
	s := l.session
	s.mu.Lock()
	for !l.ended && (!l.reporting || l.held >= pauseReportsAt) {
		s.changed.Wait()
	}
	ended := l.ended
	s.mu.Unlock()
	if ended {
		return ErrEnded
	}
	for looked := 0; len(batch.events) == 0; looked++ {
		if looked == len(l.cursors) {
			if err := l.mail.Wait(ctx); err != nil {
				return err
			}
			looked = 0
		}
		batch.shard, l.turn = l.turn, (l.turn+1)%len(l.cursors)
		if err := l.cursors[batch.shard].fill(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// Report numbers and journals batch, moves the member's cursor past it in the same step, and empties it.
// While reports are stopped it does nothing.
func (l *Line) Report(batch *Reports) error {
	l.numbering.Lock()
	defer l.numbering.Unlock()
	if !l.reporting { // it changes only under both locks
		return nil
	}
	_, next := l.Numbers()
	l.encoder.SetTime(time.Now())
	wire, answers, accepted, rejected := l.scratch[:0], 0, 0, 0
	for i, item := range batch.events {
		if err := record.DecodeEvent(item, &l.event); err != nil {
			return err
		}
		if l.event.Request.MsgSeqNum != 0 {
			answers++
		}
		switch kind := l.event.Kind; {
		case kind == book.Accepted || kind == book.Replaced:
			accepted++
		case (kind == book.Rejected || kind == book.ReplaceRejected) && membersFault(l.event.Reason):
			rejected++
		}
		wire = l.encoder.AppendReport(wire, next+uint64(i), &l.event)
	}
	if l.scratch = wire; l.terms.Budget != nil {
		l.terms.Budget.Answered(accepted, rejected)
	}
	if !l.lock() {
		return ErrEnded
	}
	s := l.session
	defer s.unlock()
	l.number(wire, len(batch.events))
	cursor := &s.position.Cursors[batch.shard]
	cursor.Event = batch.through
	cursor.Unanswered -= answers
	s.unanswered -= answers
	s.owedSince[batch.shard] = Now()
	l.terms.InFlight(s.unanswered)
	s.changed.Broadcast()
	clear(batch.events)
	batch.events = batch.events[:0]
	return nil
}

// membersFault leaves out the refusals that a sound order system also gets.
func membersFault(reason book.Reason) bool {
	return !slices.Contains([]book.Reason{
		book.TooLate, book.WouldTake, book.NotProcessed, book.ShardUnavailable, book.Throttled, book.BreakerOpen,
	}, reason)
}

// cursor is a line's place in one shard's events.
type cursor struct {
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
		if string(session) == c.box.name {
			c.runs = append(c.runs, r)
		}
		return nil
	})
}
