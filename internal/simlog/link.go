package simlog

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// Link is one node's way to a Log. It sleeps, so it belongs under testing/synctest.
type Link struct {
	*Log

	mu      sync.Mutex
	resumed sync.Cond
	paused  bool
	random  *rand.Rand // nil for a link that never fails
	late    sync.WaitGroup
}

// Link returns a link that works until it is paused.
func (l *Log) Link() *Link {
	link := &Link{Log: l}
	link.resumed.L = &link.mu
	return link
}

// FlakyLink returns a link on which calls are slow, and appends are lost, land unacknowledged or land late.
func (l *Log) FlakyLink(seed uint64) *Link {
	link := l.Link()
	link.random = rand.New(rand.NewPCG(seed, 0))
	return link
}

// Pause holds up every call, both before it acts and before it returns, as if the node's process were stopped.
func (l *Link) Pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.paused = paused
	l.resumed.Broadcast()
}

// Wait returns when every late append has landed.
func (l *Link) Wait() { l.late.Wait() }

func (l *Link) roll(n int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.random == nil {
		return 0
	}
	return l.random.IntN(n)
}

// travel is one way of a call.
func (l *Link) travel(ctx context.Context) error {
	time.Sleep(time.Duration(l.roll(2000)) * time.Microsecond)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := wake.Until(ctx, &l.resumed, func() bool { return !l.paused }); err != nil {
		return err
	}
	return ctx.Err()
}

func call[T any](ctx context.Context, l *Link, act func() (T, error)) (result T, err error) {
	if err = l.travel(ctx); err == nil {
		result, err = act()
	}
	if err == nil {
		err = l.travel(ctx)
	}
	return result, err
}

// Append implements sequencer.Log.
func (l *Link) Append(ctx context.Context, stream sequencer.Stream, data []byte) (sequencer.Offset, error) {
	land := func() (sequencer.Offset, error) { return l.Log.Append(ctx, stream, data) }
	return call(ctx, l, func() (sequencer.Offset, error) {
		switch l.roll(30) {
		case 1:
		case 2:
			_, _ = land()
		case 3:
			delay := time.Duration(l.roll(500)) * time.Millisecond
			l.late.Go(func() {
				time.Sleep(delay)
				_, _ = land()
			})
		default:
			return land()
		}
		return 0, sequencer.ErrUnavailable
	})
}

// Read implements sequencer.Log.
func (l *Link) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	return call(ctx, l, func() ([]sequencer.Record, error) { return l.Log.Read(ctx, stream, from, limit) })
}

// End implements sequencer.Log.
func (l *Link) End(ctx context.Context, stream sequencer.Stream) (sequencer.Offset, error) {
	return call(ctx, l, func() (sequencer.Offset, error) { return l.Log.End(ctx, stream) })
}

// Claim gives out epochs as etcd does.
func (l *Link) Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	return call(ctx, l, func() (book.Epoch, error) { return l.Log.Claim(ctx, key, node, floor) })
}
