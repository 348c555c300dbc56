package session

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"fixvenue/book"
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
	if err := l.awaitRoom(pauseReportsAt); err != nil {
		return err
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
	t, err := l.encode(batch.events)
	if err != nil {
		return err
	}
	if !l.lock() {
		return ErrEnded
	}
	s := l.session
	defer s.unlock()
	if t.messages > 0 {
		l.number(l.scratch, t.messages)
	}
	t.mass.commit(&s.position)
	cursor := &s.position.Cursors[batch.shard]
	cursor.Event = batch.through
	cursor.Unanswered -= t.answers
	s.unanswered -= t.answers
	s.open.oldest = cmp.Or(s.open.oldest, t.oldest)
	s.owedSince[batch.shard] = Now()
	l.terms.InFlight(s.unanswered)
	s.changed.Broadcast()
	clear(batch.events)
	batch.events = batch.events[:0]
	return nil
}

// tally is what a batch of reports came to.
type tally struct {
	messages, answers, accepted, rejected, fills int
	oldest                                       book.Time // the arrival of the first request that is answered, if it came on this line
	mass                                         massAnswers
}

// encode leaves the reports of events in l.scratch. The caller holds numbering.
func (l *Line) encode(events [][]byte) (t tally, err error) {
	_, next := l.Numbers()
	l.encoder.SetTime(time.Now())
	s, ev, wire := l.session, &l.event, l.scratch[:0]
	add := func(longer []byte) {
		if len(longer) > len(wire) {
			wire, next, t.messages = longer, next+1, t.messages+1
		}
	}
	for _, item := range events {
		if err := record.DecodeEvent(item, ev); err != nil {
			return t, err
		}
		if !bytes.Equal(ev.Session, s.name) {
			add(l.appendCopy(wire, next, ev))
		} else if t.count(ev, l.began); !answersMass(ev) {
			add(l.encoder.AppendReport(wire, next, ev))
		} else {
			for _, told := range t.mass.settle(s, ev) {
				add(l.encoder.AppendReport(wire, next, &told))
			}
		}
	}
	if l.scratch = wire; l.terms.Budget != nil {
		l.terms.Budget.Answered(t.accepted, t.rejected)
	}
	m := &s.keeper.meters
	m.answers.Add(float64(t.answers))
	m.rejects.Add(float64(t.rejected))
	m.reports.Add(float64(t.messages))
	m.fills.Add(float64(t.fills))
	observeSince(m.book, t.oldest)
	return t, nil
}

func (t *tally) count(ev *book.Event, since book.Time) {
	if ev.Request.MsgSeqNum != 0 {
		if t.answers++; t.oldest == 0 && ev.Time > since {
			t.oldest = ev.Time
		}
	}
	switch ev.Kind {
	case book.Accepted, book.Replaced:
		t.accepted++
	case book.Traded:
		t.fills++
	case book.Rejected, book.ReplaceRejected:
		if membersFault(ev.Reason) {
			t.rejected++
		}
	}
}

// membersFault leaves out the refusals that a sound order system also gets.
func membersFault(reason book.Reason) bool {
	return !slices.Contains([]book.Reason{
		book.TooLate, book.WouldTake, book.NotProcessed, book.ShardUnavailable, book.Throttled, book.BreakerOpen,
		book.MarketHalted, book.MarketCancelOnly, book.MarketClosed, book.Killed,
	}, reason)
}
