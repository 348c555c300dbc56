package retain_test

import (
	"flag"
	"os"
	"runtime"
	"testing"

	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/must"
)

var (
	messages = flag.Int("messages", 200_000, "the size of the benchmarks' history")
	burst    = flag.Int("burst", 16, "the most requests in one of its records")
)

func BenchmarkRecords(b *testing.B) {
	h := must.Get(storetest.Write(b.TempDir(), storetest.Plan{Messages: *messages, Burst: *burst}))
	live := store.Source{Config: h.Config}
	alone := store.Source{Archive: b.TempDir()}
	run := func(name string, job func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				job(b)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapInuse>>20), "heap-MiB")
			b.ReportMetric(float64(h.Messages*b.N)/b.Elapsed().Seconds(), "messages/s")
		})
	}
	verifying := func(source store.Source) func(*testing.B) {
		return func(b *testing.B) {
			if r := must.Get(verify.Source(b.Context(), source, verify.Options{Keys: trusted})); !r.Reconciled {
				b.Fatal(r.Faults)
			}
		}
	}
	run("index", func(b *testing.B) {
		s := must.Get(store.Open(b.Context(), store.Source{Config: h.Config, IndexDir: b.TempDir()}))
		must.Do(s.Index(b.Context()))
		must.Do(s.Close())
	})
	run("verify", verifying(live))
	run("seal", func(b *testing.B) {
		must.Do(os.RemoveAll(alone.Archive))
		must.Get(seal(b.Context(), store.Source{Config: h.Config, Archive: alone.Archive}, h.End, true))
		size := int64(0)
		for _, f := range must.Get(archive.Open(alone.Archive)).Files {
			size += f.Bytes
		}
		b.ReportMetric(float64(h.Text)/float64(size), "times-smaller")
	})
	run("verify the archive", verifying(alone))
}
