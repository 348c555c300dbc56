// Package simlog is a log and an epoch store in memory, for tests. Each node reaches them through a Link, which
// misbehaves in every way that the Log contract allows.
package simlog

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// Log is a sequencer.Log whose offsets are not dense.
type Log struct {
	mu      sync.Mutex
	grown   sync.Cond
	streams map[sequencer.Stream][]sequencer.Record
	epochs  map[string]book.Epoch
	reads   int
	trips   int
}

// New returns an empty log.
func New() *Log {
	l := &Log{streams: map[sequencer.Stream][]sequencer.Record{}, epochs: map[string]book.Epoch{}}
	l.grown.L = &l.mu
	return l
}

// Append implements sequencer.Log.
func (l *Log) Append(_ context.Context, stream sequencer.Stream, data []byte) (sequencer.Offset, error) {
	if len(data) > sequencer.MaxRecord {
		return 0, fmt.Errorf("a record of %d bytes is too large", len(data))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	n := len(l.streams[stream])
	offset := sequencer.Offset(n + n/7)
	l.streams[stream] = append(l.streams[stream], sequencer.Record{Offset: offset, Data: data})
	l.grown.Broadcast()
	return offset, nil
}

// Read implements sequencer.Log.
func (l *Log) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := wake.Until(ctx, &l.grown, func() bool { return l.end(stream) > from }); err != nil {
		return nil, err
	}
	all := l.streams[stream]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Offset >= from }):]
	all = sequencer.UpTo(limit, all, func(r sequencer.Record) int { return len(r.Data) })
	l.reads, l.trips = l.reads+len(all), l.trips+1
	return slices.Clone(all), nil
}

// End implements sequencer.Log.
func (l *Log) End(_ context.Context, stream sequencer.Stream) (sequencer.Offset, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.end(stream), nil
}

func (l *Log) end(stream sequencer.Stream) sequencer.Offset {
	if all := l.streams[stream]; len(all) > 0 {
		return all[len(all)-1].Offset + 1
	}
	return 0
}

// Flush implements sequencer.Log.
func (*Log) Flush(context.Context) error { return nil }

// Claim gives out epochs as etcd does.
func (l *Log) Claim(_ context.Context, key, _ string, floor book.Epoch) (book.Epoch, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.epochs[key] = max(l.epochs[key], floor) + 1
	return l.epochs[key], nil
}

// Records returns a stream. A test may damage the log through it.
func (l *Log) Records(stream sequencer.Stream) []sequencer.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.streams[stream]
}

// Reads returns how many records have been read so far.
func (l *Log) Reads() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reads
}

// Trips returns how many calls have read them.
func (l *Log) Trips() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.trips
}
