// Package sequencer puts commands in one order that every engine sees. The order of a log's partition is the
// sequence, so this package only batches, appends, retries, deduplicates and numbers. Its promise: however often
// an append is repeated and whoever is deposed, each reader sees each command once, under the same number.
package sequencer

import (
	"context"
	"slices"
	"sync"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

// Sequencer appends one gateway's commands to one shard, in the order given. It keeps one batch in flight, made of
// whatever gathered during the last round trip.
type Sequencer struct {
	appender *Appender
	work     wake.Signal

	mu    sync.Mutex
	queue []record.Items // each fits in a batch; the sessions' in-flight limits bound them
	busy  bool
	since time.Time // when the batch in flight left
	idle  sync.Cond
	spare record.Items
}

// New returns a sequencer for a shard. Nothing is appended until Run.
func New(log Log, shard int) *Sequencer {
	s := &Sequencer{appender: NewAppender(log, Stream{Commands, shard}), work: wake.New()}
	s.idle.L = &s.mu
	return s
}

// Submit queues a copy of up to MaxItems bytes of commands. It never waits, so a dead shard holds up no other.
func (s *Sequencer) Submit(commands record.Items) {
	s.mu.Lock()
	last := len(s.queue) - 1
	if last < 0 || len(s.queue[last])+len(commands) > MaxItems {
		s.queue, s.spare = append(s.queue, s.spare), nil
		last++
	}
	s.queue[last] = append(s.queue[last], commands...)
	s.mu.Unlock()
	s.work.Send()
}

// Run appends what is submitted until ctx ends or the log fails.
func (s *Sequencer) Run(ctx context.Context) error {
	var (
		items record.Items
		err   error
	)
	for err == nil {
		if items = s.next(items); items == nil {
			err = s.work.Wait(ctx)
		} else {
			_, err = s.appender.Append(ctx, record.Batch{Items: items})
		}
	}
	return err
}

// next takes back the batch just appended, and returns the one to append now, or nil.
func (s *Sequencer) next(done record.Items) (items record.Items) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if done != nil {
		s.spare = done[:0]
	}
	if s.busy = len(s.queue) > 0; !s.busy {
		s.idle.Broadcast()
		return nil
	}
	items, s.since = s.queue[0], time.Now()
	s.queue = slices.Delete(s.queue, 0, 1)
	return items
}

// Drain waits until everything submitted is in the log.
func (s *Sequencer) Drain(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return wake.Until(ctx, &s.idle, func() bool { return !s.busy && len(s.queue) == 0 })
}

// Stall returns how long the batch in flight has been on its way.
func (s *Sequencer) Stall() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.busy {
		return 0
	}
	return time.Since(s.since)
}
