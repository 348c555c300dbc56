package disklog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/internal/must"
	"fixvenue/sequencer/logtest"
)

// slowDisk records the calls made after Open, and holds each sync until it is given a result.
type slowDisk struct {
	mu      sync.Mutex
	open    bool
	calls   []string
	results chan error
}

func startSlow(t *testing.T, backlog int64) (*Log, *slowDisk) {
	d := &slowDisk{results: make(chan error)}
	l := start(t, t.TempDir(), limits{segment: 1 << 20, backlog: backlog}, hooked(func(call string) error {
		if !d.open {
			return nil
		}
		d.mu.Lock()
		d.calls = append(d.calls, call)
		d.mu.Unlock()
		if call == "sync" {
			return <-d.results
		}
		return nil
	}))
	d.open = true
	t.Cleanup(func() { close(d.results) })
	return l, d
}

func (d *slowDisk) expectCommits(t *testing.T, n int) {
	t.Helper()
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.calls, slices.Repeat([]string{"write", "sync"}, n)) {
		t.Fatalf("the disk got %v, want %d commits", d.calls, n)
	}
}

func TestOneCommitServesEveryWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, d := startSlow(t, 1<<20)
		must.Do(l.Flush(t.Context()))
		d.expectCommits(t, 0)

		flushed := make(chan error, 11)
		for range cap(flushed) {
			appended := logtest.Append(t, l, journal, []byte("r"))
			must.Get(l.Read(t.Context(), journal, appended[0].Offset, 1))
			go func() { flushed <- l.Flush(t.Context()) }()
			d.expectCommits(t, 1)
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := l.Flush(impatient); !errors.Is(err, context.DeadlineExceeded) || len(flushed) != 0 {
			t.Fatalf("before any sync, a Flush returned %v, and %d others returned", err, len(flushed))
		}
		for commits, want := range []int{1, 11} {
			d.expectCommits(t, commits+1)
			d.results <- nil
			if synctest.Wait(); len(flushed) != want {
				t.Fatalf("%d Flushes returned after %d syncs, want %d", len(flushed), commits+1, want)
			}
		}
		d.expectCommits(t, 2)
	})
}

func TestRecordsAreFlushedUnaskedAndThenTheLogSleeps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, d := startSlow(t, 1<<20)
		for commits := range 2 {
			logtest.Append(t, l, journal, []byte("r"))
			d.expectCommits(t, commits)
			time.Sleep(flushInterval)
			d.expectCommits(t, commits+1)
			d.results <- nil
			time.Sleep(time.Hour)
			if l.flusher.Stop() {
				t.Fatal("an idle log has a timer running")
			}
		}
	})
}

func TestAFullBacklogHoldsAppendsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, d := startSlow(t, 4*weight(1000))
		logtest.Append(t, l, journal, logtest.Records("first half", 2, 1000)...)
		d.expectCommits(t, 1)
		logtest.Append(t, l, journal, logtest.Records("second half", 2, 1000)...)

		appended := make(chan error, 1)
		go func() {
			_, err := l.Append(t.Context(), journal, nil)
			appended <- err
		}()
		if synctest.Wait(); len(appended) != 0 {
			t.Fatal("an append passed a full backlog")
		}
		d.results <- nil
		must.Do(<-appended)
	})
}

func TestAFailedSyncWakesEveryWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, d := startSlow(t, 1<<20)
		logtest.Append(t, l, journal, []byte("r"))
		errs := make(chan error, 3)
		go func() { errs <- l.Flush(t.Context()) }()
		go func() { errs <- l.Flush(t.Context()) }()
		go func() {
			_, err := l.Read(t.Context(), events, 0, 1)
			errs <- err
		}()
		d.expectCommits(t, 1)
		d.results <- syscall.EIO
		for range cap(errs) {
			if err := <-errs; !errors.Is(err, syscall.EIO) {
				t.Errorf("a waiter got %v", err)
			}
		}
	})
}
