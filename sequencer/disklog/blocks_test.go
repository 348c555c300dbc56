package disklog

import (
	"context"
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

// A reader fills the page cache with the zeros after the last commit, even as the next one is written past that cache.
func TestThePageCacheHidesNoDirectWrite(t *testing.T) {
	dir, roomy := t.TempDir(), limits{segment: 1 << 17, backlog: 1 << 20}
	l := start(t, dir, roomy, realDisk)
	r := must.Get(OpenReader(dir))
	defer func() { must.Do(r.Close()) }()
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	reading.Go(func() {
		for ctx.Err() == nil {
			must.Get(r.End(ctx, journal))
		}
	})
	var want []sequencer.Record
	for i := range 300 {
		want = append(want, commit(t, l, fmt.Sprint(i), 1+i%40)...)
		if end := must.Get(r.End(ctx, journal)); int(end) != len(want) {
			t.Fatalf("after commit %d the reader sees %d records of %d", i, end, len(want))
		}
		if i%100 == 50 {
			must.Do(l.Close())
			l = start(t, dir, roomy, realDisk)
		}
	}
	logtest.Expect(t, r, journal, want)
}

func TestAFileSystemMayRefuseDirectWrites(t *testing.T) {
	picky, direct := quick, map[*os.File]bool{}
	picky.direct = func(f *os.File, on bool) { direct[f] = on }
	picky.write = func(f *os.File, data []byte, position int64) (int, error) {
		if direct[f] {
			return 0, syscall.EINVAL
		}
		return f.WriteAt(data, position)
	}
	dir := t.TempDir()
	want := commit(t, start(t, dir, tiny, picky), "r", 30)
	logtest.Expect(t, start(t, crashImage(t, dir), tiny, quick), journal, want)
}
