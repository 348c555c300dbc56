package sequencer

import (
	"context"
	"fmt"
	"iter"
)

// Scan yields the records in [from, to), or ends with an error. It is Follow for long runs: it reads ahead on
// another goroutine.
func Scan(ctx context.Context, log Log, stream Stream, from, to Offset) iter.Seq2[Record, error] {
	type reading struct {
		records []Record
		err     error
	}
	return func(yield func(Record, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ahead := make(chan reading, 2)
		defer func() {
			cancel()
			for range ahead { // the log may be closed as soon as this returns
			}
		}()
		go func() {
			defer close(ahead)
			for next := from; next < to; {
				records, err := log.Read(ctx, stream, next, readLimit)
				if err != nil {
					ahead <- reading{err: fmt.Errorf("reading %s at offset %d: %w", stream, next, err)}
					return
				}
				ahead <- reading{records: records}
				if next = records[len(records)-1].Offset + 1; ctx.Err() != nil && next < to {
					ahead <- reading{err: ctx.Err()}
					return
				}
			}
		}()
		for r := range ahead {
			if r.err != nil {
				yield(Record{}, r.err)
				return
			}
			for _, rec := range r.records {
				if rec.Offset >= to || !yield(rec, nil) {
					return
				}
			}
		}
	}
}
