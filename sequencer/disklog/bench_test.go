package disklog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

// bareFile does the least that makes bytes durable: a write and an fdatasync in an allocated file.
type bareFile struct {
	file
	position int64
}

func newBareFile(b *testing.B) *bareFile {
	f := must.Get(os.Create(filepath.Join(b.TempDir(), "bare")))
	b.Cleanup(func() { must.Do(f.Close()) })
	must.Do(realDisk.allocate(f, 8<<30))
	return &bareFile{file: file{f, realDisk}}
}

func (f *bareFile) commit(data []byte) {
	f.position += int64(must.Get(f.WriteAt(data, f.position)))
	must.Do(f.Sync())
}

// BenchmarkCommit alternates with a bare file, since a disk's speed drifts, and reports both medians.
func BenchmarkCommit(b *testing.B) {
	for _, c := range []struct{ records, size int }{{4, 200}, {1000, 1000}, {8, 500_000}} {
		b.Run(fmt.Sprintf("%dx%dB", c.records, c.size), func(b *testing.B) {
			l, bare := start(b, b.TempDir(), defaultLimits, realDisk), newBareFile(b)
			records := logtest.Records("r", c.records, c.size)
			joined, ctx := slices.Concat(records...), b.Context()
			var ours, theirs []time.Duration
			b.ReportAllocs()
			for b.Loop() {
				began := time.Now()
				for i, record := range records {
					must.Get(l.Append(ctx, streams[i%2], record))
				}
				must.Do(l.Flush(ctx))
				between := time.Now()
				bare.commit(joined)
				ours, theirs = append(ours, between.Sub(began)), append(theirs, time.Since(between))
			}
			b.ReportMetric(0, "ns/op")
			for unit, times := range map[string][]time.Duration{"µs/commit": ours, "µs/bare": theirs} {
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1e6, unit)
			}
		})
	}
}

// BenchmarkOldRecords reads a stream of 200-byte records, each beside 2,000 bytes of another, from the page cache.
func BenchmarkOldRecords(b *testing.B) {
	const records = 100_000
	dir, ctx := b.TempDir(), b.Context()
	l := start(b, dir, defaultLimits, realDisk)
	small, large := make([]byte, 200), make([]byte, 2000)
	for range records {
		must.Get(l.Append(ctx, journal, small))
		must.Get(l.Append(ctx, events, large))
	}
	must.Do(l.Close())

	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			must.Do(must.Get(Open(dir, streams)).Close())
		}
	})
	l = start(b, dir, defaultLimits, realDisk)
	b.Run("point", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			must.Get(l.Read(ctx, journal, sequencer.Offset(rand.IntN(records)), 1))
		}
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			must.Get(logtest.ReadAll(ctx, l, journal))
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*records), "ns/record")
	})
}
