// Package disklog is the embedded sequencer.Log. All streams share one sequence of files, so a crash keeps a
// prefix of them all, in the order of their appends, and one fdatasync makes a whole round trip durable.
//
// A torn last commit is dropped. Any other damage is an error that names the file and the byte, and a failed
// write ends the log for good: it never carries on with less than it has acknowledged.
package disklog

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// Log is a sequencer.Log in a directory. Each stream's offsets are dense.
type Log struct {
	dir     directory
	limits  limits
	streams map[sequencer.Stream]*stream // fixed at Open
	done    chan struct{}
	close   func() error

	mu      sync.Mutex
	err     error
	closing bool
	cache   cache
	sealed  []sealed // oldest first
	tail    *tail    // changed only by the goroutine that is committing

	pending, spare    []queued
	appended, durable int64 // running totals of the records' weights
	committing        bool
	committed         wake.Cond
	flusher           *time.Timer
	flusherArmed      bool
}

var _ sequencer.Log = (*Log)(nil)

// ErrClosed is what every call returns after Close.
var ErrClosed = errors.New("log is closed")

// Append queues a record in memory. It waits for the disk only while the backlog of unflushed records is full.
func (l *Log) Append(ctx context.Context, name sequencer.Stream, record []byte) (sequencer.Offset, error) {
	s, err := l.stream(ctx, name)
	if err != nil {
		return 0, err
	}
	if len(record) > sequencer.MaxRecord {
		return 0, fmt.Errorf("append to %s: a record of %d bytes is over the limit of %d", name, len(record), sequencer.MaxRecord)
	}
	entry := queued{stream: s, sum: checksum(record), data: record}

	l.mu.Lock()
	defer l.mu.Unlock()
	for l.err == nil && l.appended-l.durable >= l.limits.backlog {
		if err := l.flushTo(ctx, l.durable+1); err != nil {
			return 0, err
		}
	}
	if l.err != nil {
		return 0, l.err
	}
	if l.closing {
		return 0, ErrClosed
	}
	l.enqueue(entry)
	return s.add(record), nil
}

// Read serves recent records from memory and older ones from disk, where it verifies their checksums.
func (l *Log) Read(ctx context.Context, name sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	s, err := l.stream(ctx, name)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.err == nil && from == s.end() {
		if err := s.grown.Wait(ctx, &l.mu); err != nil {
			return nil, err
		}
	}
	switch {
	case l.err != nil:
		return nil, l.err
	case from < 0 || from > s.end():
		return nil, outside(name, from, s.end())
	case from >= s.first:
		return s.read(from, limit), nil
	}
	records, err := l.readStored(s.id, from, limit)
	if err != nil {
		return nil, fmt.Errorf("read %s at offset %d: %w", name, from, err)
	}
	return records, nil
}

func outside(name sequencer.Stream, from, end sequencer.Offset) error {
	return fmt.Errorf("read %s: offset %d is outside the stream, which ends at %d", name, from, end)
}

// End returns the offset that the stream's next record will get.
func (l *Log) End(ctx context.Context, name sequencer.Stream) (sequencer.Offset, error) {
	s, err := l.stream(ctx, name)
	if err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return s.end(), l.err
}

// Done is closed once the log has failed or been closed.
func (l *Log) Done() <-chan struct{} { return l.done }

// Err is nil until Done is closed. Then it is why the log failed, or ErrClosed.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close flushes the log and releases its directory. It returns the failure of a log that had failed.
func (l *Log) Close() error { return l.close() }

func (l *Log) shutDown() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closing = true
	err := l.flushTo(context.Background(), l.appended)
	if err == nil {
		err = l.tail.markClean()
	}
	l.stop(ErrClosed)
	return errors.Join(err, l.tail.close(), l.dir.close())
}

// stop makes err the answer to every call, including those that are waiting. The first cause stands.
func (l *Log) stop(err error) {
	if l.err != nil {
		return
	}
	l.err = err
	l.flusher.Stop()
	close(l.done)
	for _, s := range l.streams {
		s.grown.Broadcast()
	}
}

func (l *Log) stream(ctx context.Context, name sequencer.Stream) (*stream, error) {
	s, ok := l.streams[name]
	if !ok {
		return nil, fmt.Errorf("the log has no stream %s", name)
	}
	return s, ctx.Err()
}
