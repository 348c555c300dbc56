package disklog

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

// hooked calls before ahead of each call to the disk, and fails that call with its error.
func hooked(before func(call string) error) disk {
	return disk{
		direct: quick.direct, block: quick.block,
		allocate: func(f *os.File, size int64) error {
			if err := before("allocate"); err != nil {
				return err
			}
			return quick.allocate(f, size)
		},
		write: func(f *os.File, data []byte, position int64) (int, error) {
			if err := before("write"); err != nil {
				n, _ := f.WriteAt(data[:len(data)/2], position)
				return n, err
			}
			return f.WriteAt(data, position)
		},
		sync: func(*os.File) error { return before("sync") },
	}
}

// workload appends to the two streams in turn, through several segments, until the log fails. It returns how
// many records it had flushed.
func workload(t *testing.T, l *Log, flushed *int) error {
	for i, data := range logtest.Records("r", 30, 200) {
		if _, err := l.Append(t.Context(), streams[i%2], data); err != nil {
			return err
		}
		if i%5 == 4 {
			if err := l.Flush(t.Context()); err != nil {
				return err
			}
			*flushed = i + 1
		}
	}
	return nil
}

// expectPrefix checks that a log holds a prefix of the workload, with at least what was flushed, and goes on.
func expectPrefix(t *testing.T, dir string, flushed int) {
	t.Helper()
	l := start(t, dir, tiny, quick)
	kept := int(must.Get(l.End(t.Context(), journal)) + must.Get(l.End(t.Context(), events)))
	if kept < flushed {
		t.Fatalf("%d records were flushed, but only %d are left", flushed, kept)
	}
	var want [2][]sequencer.Record
	for i, data := range logtest.Records("r", kept, 200) {
		want[i%2] = append(want[i%2], sequencer.Record{Offset: sequencer.Offset(i / 2), Data: data})
	}
	logtest.Expect(t, l, events, want[1])
	logtest.Expect(t, l, journal, slices.Concat(want[0], commit(t, l, "next", 10)))
	must.Do(l.Close())
}

func TestACrashAtAnyStepKeepsAPrefixOfAllStreams(t *testing.T) {
	dir, flushed, images := t.TempDir(), 0, map[string]int{}
	l := start(t, dir, tiny, hooked(func(string) error {
		images[crashImage(t, dir)] = flushed
		return nil
	}))
	must.Do(errors.Join(workload(t, l, &flushed), l.Close()))
	if l.tail.Number < 3 {
		t.Fatal("the workload does not fill enough segments")
	}
	for image, flushed := range images {
		expectPrefix(t, image, flushed)
	}
}

func TestAFailureAtAnyStepStopsTheLog(t *testing.T) {
	for failing, cause := range map[string]error{"allocate": syscall.ENOSPC, "write": syscall.ENOSPC, "sync": syscall.EIO} {
		// The first call belongs to Open. Only one call fails, so a retry would hide it.
		for nth, hit := 2, true; hit; nth++ {
			t.Run(fmt.Sprint(failing, nth), func(t *testing.T) {
				dir, calls, flushed := t.TempDir(), 0, 0
				l := start(t, dir, tiny, hooked(func(call string) error {
					if call == failing {
						if calls++; calls == nth {
							return cause
						}
					}
					return nil
				}))
				err := workload(t, l, &flushed)
				if hit = calls >= nth; !hit {
					expectPrefix(t, crashImage(t, dir), 30)
					return
				}
				<-l.Done()
				errs := map[string]error{"the failed Flush": err, "Err": l.Err(), "Flush": l.Flush(t.Context())}
				_, errs["Append"] = l.Append(t.Context(), journal, nil)
				_, errs["Read"] = l.Read(t.Context(), journal, 0, 1)
				_, errs["End"] = l.End(t.Context(), journal)
				errs["Close"] = l.Close()
				for call, err := range errs {
					if !errors.Is(err, cause) || !logtest.Final(err) || !strings.Contains(err.Error(), dir) {
						t.Errorf("%s returned %v", call, err)
					}
				}
				expectPrefix(t, dir, flushed)
			})
		}
	}
}

func TestOpenMakesTheLastCommitDurable(t *testing.T) {
	l := start(t, t.TempDir(), tiny, quick)
	commit(t, l, "only in the page cache", 1)
	var calls []string
	start(t, crashImage(t, l.dir.path), tiny, hooked(func(call string) error {
		calls = append(calls, call)
		return nil
	}))
	if !slices.Equal(calls, []string{"write", "sync"}) {
		t.Errorf("Open made the calls %v", calls)
	}
}
