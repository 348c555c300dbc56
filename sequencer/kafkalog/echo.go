package kafkalog

import (
	"context"
	"slices"
	"sync"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// echo lets readers in this process have what it has just appended, without fetching it back. That is safe, since
// an acknowledged record is committed at its offset. Another writer shows as a gap in the offsets, or as silence.
type echo struct {
	mu      sync.Mutex
	records []sequencer.Record // with no gap
	size    int                // of their data
	run     int                // how many appends in a row no other writer has come between
	end     sequencer.Offset
	last    time.Time // of the last append
	grown   wake.Cond
}

const (
	// echoAfter is how long a run must be, so that a stream which others write to is always fetched at once.
	echoAfter = 16
	// echoFor is how long after an append readers wait for the next. A new writer's first record can be that late.
	echoFor = 10 * time.Millisecond
	maxEcho = 1 << 20
)

func (e *echo) add(rec sequencer.Record) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if rec.Offset != e.end {
		e.records, e.size, e.run = nil, 0, 0
	}
	e.records, e.size = append(e.records, rec), e.size+len(rec.Data)
	for e.size > maxEcho {
		e.size -= len(e.records[0].Data)
		e.records[0] = sequencer.Record{}
		e.records = e.records[1:]
	}
	e.run, e.end, e.last = e.run+1, rec.Offset+1, time.Now()
	e.grown.Broadcast()
}

// read is Log.Read, but returns nothing where a broker has to be asked.
func (e *echo) read(ctx context.Context, from sequencer.Offset, limit int) []sequencer.Record {
	e.mu.Lock()
	defer e.mu.Unlock()
	for ctx.Err() == nil {
		first, left := e.end-sequencer.Offset(len(e.records)), echoFor-time.Since(e.last)
		switch {
		case e.run < echoAfter || left <= 0 || from < max(first, 1): // a read at zero asks whether the stream is pruned
			return nil
		case from < e.end:
			return slices.Clone(sequencer.UpTo(limit, e.records[from-first:], func(r sequencer.Record) int { return len(r.Data) }))
		}
		fresh, cancel := context.WithTimeout(ctx, left)
		_ = e.grown.Wait(fresh, &e.mu) // the loop looks at why it woke
		cancel()
	}
	return nil
}
