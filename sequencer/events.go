package sequencer

import (
	"fmt"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// EventReader turns the records of a shard's events into one gapless run. The zero value reads from the start.
// It is stored as JSON in snapshots and checkpoints.
type EventReader struct {
	Filter
	Last book.EventNum
}

// Read returns the events of the next record that the reader has not seen. They are numbered from the Last of
// before the call, plus one.
func (r *EventReader) Read(rec Record) (record.Items, error) {
	batch, ok, err := r.Admit(rec)
	if !ok || len(batch.Items) == 0 {
		return nil, err
	}
	if batch.First > r.Last+1 {
		return nil, fmt.Errorf("event %d follows event %d: records have been lost", batch.First, r.Last)
	}
	unseen := batch.Items
	for items, number := batch.Items, batch.First; len(items) > 0; number++ {
		if _, err := items.Next(); err != nil {
			return nil, err
		}
		if number <= r.Last {
			unseen = items
		}
		r.Last = max(r.Last, number)
	}
	return unseen, nil
}

// Clone returns a copy that later records do not change.
func (r *EventReader) Clone() EventReader { return EventReader{r.Filter.Clone(), r.Last} }
