package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// inquest works out what caused a symptom, by undoing each likely tampering until the links agree again.
type inquest struct {
	*chain
	symptom symptom
	time    book.Time          // of the last entry before it
	base    record.Chain       // before the window
	window  []sequencer.Record // the suspects, the record with the symptom, and a few more
	at      int                // of that record in the window
	batch   record.Batch       // its header
}

// reach is how many records on each side of the symptom are looked at.
const reach = 24

func (c *chain) explain(ctx context.Context, log sequencer.Log, end sequencer.Offset, sign symptom, time book.Time) error {
	start := c.recent[max(c.vouched, c.Seen-min(c.Seen, reach))%remembered]
	q := &inquest{chain: c, symptom: sign, time: time, base: start.Chain, at: int(c.Seen - start.Seen)}
	for rec, err := range sequencer.Scan(ctx, log, store.Journal, start.next, end) {
		if err != nil && len(q.window) <= q.at {
			return err
		}
		if err != nil || len(q.window) > q.at+reach {
			break
		}
		q.window = append(q.window, rec)
	}
	q.batch, _ = record.DecodeBatch(q.window[q.at].Data) // an unreadable one claims nothing
	if sign == skipped {
		if fault := q.displaced(ctx, log, end); fault != nil {
			return fault
		}
	}
	return q.verdict()
}

// displaced looks further on for the batch that was skipped.
func (q *inquest) displaced(ctx context.Context, log sequencer.Log, end sequencer.Offset) (fault *Fault) {
	wanted := q.writers[q.batch.Writer].counter + 1
	for rec, err := range sequencer.Scan(ctx, log, store.Journal, q.window[q.at].Offset+1, end) {
		if err != nil {
			break // what has been found so far stands
		}
		switch batch, err := record.DecodeBatch(rec.Data); {
		case err != nil || batch.Writer != q.batch.Writer:
		case batch.Counter == wanted && fault == nil:
			fault = q.fault(q.at, Reordered, fmt.Sprintf("was written after the one at offset %d, but stands before it", rec.Offset))
		case batch.Counter == q.batch.Counter && fault != nil:
			return nil // it is still in its own place, so this is a copy
		case batch.Counter > q.batch.Counter && fault != nil:
			return fault
		}
	}
	return fault
}

func (q *inquest) verdict() *Fault {
	for i := range q.at + 1 {
		if swapped := slices.Clone(q.window); i+1 < len(swapped) {
			if swapped[i], swapped[i+1] = swapped[i+1], swapped[i]; q.agrees(swapped, i+1) && !slices.Equal(swapped[i].Data, swapped[i+1].Data) {
				return q.fault(i, Reordered, "has changed places with the next one")
			}
		}
	}
	for i := q.at; i >= 0; i-- {
		if q.agrees(slices.Delete(slices.Clone(q.window), i, i+1), i) {
			return q.fault(i, Inserted, "was not there when the records after it were written")
		}
	}
	if q.short() {
		return q.fault(q.at, Missing, "was written after at least one record that is no longer there")
	}
	last := int(q.batch.Seen) - int(q.base.Seen) - 1 // the last that the broken link covers
	linked := q.symptom == unreadable || last >= q.at || q.recent[q.batch.Seen%remembered].Chain == q.batch.Chain
	if linked || last < 0 || q.agrees(q.relinked(), q.at) {
		return q.fault(q.at, Changed, "is not as it was written")
	}
	if q.at == len(q.window)-1 {
		last = q.at // nothing vouches for the link itself
	}
	if last > 0 {
		return q.fault(0, Changed, fmt.Sprintf("or one after it up to offset %d, is not as it was written", q.window[last].Offset))
	}
	return q.fault(0, Changed, "is not as it was written")
}

// agrees reports whether, had these been the records, a link would confirm them up to and including one.
func (q *inquest) agrees(records []sequencer.Record, through int) bool {
	links := []record.Chain{q.base}
	for i, rec := range records {
		batch, err := record.DecodeBatch(rec.Data)
		covered := int(batch.Seen) - int(q.base.Seen)
		if err != nil || covered > i || covered >= 0 && links[covered] != batch.Chain {
			return false
		}
		if covered > through {
			return true
		}
		links = append(links, links[i])
		links[i+1].Add(rec.Data)
	}
	return false
}

// short reports whether the writers had seen more records than there are. One header alone might have been changed.
func (q *inquest) short() bool {
	signs, writers := 0, map[record.Writer]bool{}
	for i, rec := range q.window {
		batch, _ := record.DecodeBatch(rec.Data)
		if batch.Seen > q.base.Seen+uint64(i) {
			signs++
		}
		if _, known := q.writers[batch.Writer]; known {
			writers[batch.Writer] = true
		}
	}
	// Gateways that write at once are each a little behind, so none need have seen too many.
	return signs > 1 || q.symptom == skipped && (signs > 0 || len(writers) > 1)
}

// relinked returns the window with the broken link put right.
func (q *inquest) relinked() []sequencer.Record {
	records, batch := slices.Clone(q.window), q.batch
	batch.Chain = q.recent[batch.Seen%remembered].Chain
	records[q.at].Data = batch.Encode()
	return records
}

func (q *inquest) fault(i int, kind Kind, what string) *Fault {
	at, sessions := glance(q.window[i])
	at.time = cmp.Or(at.time, q.time)
	about := ""
	if len(sessions) > 0 {
		about = fmt.Sprintf(" (%s)", strings.Join(sessions[:min(len(sessions), 8)], ", "))
	}
	return at.fault(kind, "record %d%s %s", q.base.Seen+uint64(i)+1, about, what)
}

// glance returns when a record was written and whom it concerns, as far as it can be read.
func glance(rec sequencer.Record) (at spot, sessions []string) {
	at = spot{stream: store.Journal, offset: rec.Offset}
	_ = new(sequencer.JournalReader).Read(rec, func(s *record.Section, _ sequencer.Verdict) error {
		if entry, err := s.Entries.Next(); err == nil && at.time == 0 {
			at.time = entry.Time
		}
		sessions = append(sessions, fmt.Sprintf("%+.64q", s.Session))
		return nil
	})
	return at, sessions
}
