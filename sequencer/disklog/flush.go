package disklog

import (
	"context"
	"fmt"
	"time"
)

// queued is a record on its way to disk.
type queued struct {
	stream *stream
	sum    uint32
	data   []byte
}

// flushInterval is how long a record stays unflushed when nobody asks. A gateway asks at least once a second.
const flushInterval = 5 * time.Second

// Flush is a group commit. The first caller to find the disk idle writes for all the others on its own
// goroutine, which saves two hand-offs; its context cannot interrupt that write.
func (l *Log) Flush(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.flushTo(ctx, l.appended)
}

// enqueue arms the timer only while there is something to flush, so an idle log never wakes.
func (l *Log) enqueue(q queued) {
	room := l.limits.backlog/2 - (l.appended - l.durable)
	l.pending = append(l.pending, q)
	l.appended += weight(len(q.data))
	if room > 0 && room <= weight(len(q.data)) {
		l.flusher.Reset(0) // at half full, so that the disk works while appenders fill the other half
	} else if !l.flusherArmed {
		l.flusher.Reset(flushInterval)
	}
	l.flusherArmed = true
}

func (l *Log) flushUnasked() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flusherArmed = false
	_ = l.flushTo(context.Background(), l.appended) // a failure is kept in l.err
}

// flushTo is called with the lock held, and releases it while it waits or writes.
func (l *Log) flushTo(ctx context.Context, target int64) error {
	for l.err == nil && l.durable < target {
		if !l.committing {
			l.commit()
		} else if err := l.committed.Wait(ctx, &l.mu); err != nil {
			return err
		}
	}
	return l.err
}

func (l *Log) commit() {
	batch, upTo := l.pending, l.appended
	l.pending, l.committing = l.spare, true
	l.mu.Unlock()
	err := l.store(batch)
	l.mu.Lock()

	if err == nil {
		l.durable = upTo
		l.cache.admit(batch, l.limits.cache)
	} else {
		// After a failed fsync the kernel may drop the pages and let a second one succeed, so there is no retry.
		l.stop(fmt.Errorf("the log in %s stopped, because it could not write: %w", l.dir.path, err))
	}
	clear(batch)
	l.spare, l.committing = batch[:0], false
	l.committed.Broadcast()
}

// store makes one commit of a batch, unless it crosses the end of a segment.
func (l *Log) store(batch []queued) error {
	for len(batch) > 0 {
		n := l.tail.roomFor(batch)
		if n == 0 {
			if err := l.rotate(l.tail.ends()); err != nil {
				return err
			}
			continue
		}
		stored, err := l.tail.commit(batch[:n])
		if err != nil {
			return err
		}
		l.mu.Lock()
		l.tail.note(stored)
		l.mu.Unlock()
		batch = batch[n:]
	}
	return nil
}

// rotate starts the next segment before it writes this one's index. An index therefore proves that its segment
// has a successor, which is how Open notices the loss of the last file.
func (l *Log) rotate(streams []streamStart) error {
	old := l.tail
	next, err := createTail(l.dir, old.Number+1, l.limits.segment, streams)
	if err != nil {
		return err
	}
	segment, err := seal(l.dir, &old.contents)
	if err != nil {
		_ = next.close() // the first error says more
		return err
	}
	l.mu.Lock()
	l.sealed, l.tail = append(l.sealed, segment), next
	l.mu.Unlock()
	l.dir.sources.shed()
	return old.close()
}
