package audit

import (
	"cmp"
	"flag"
	"io"
	"runtime"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/when"
)

var benchMessages = flag.Int("messages", 1_000_000, "the size of the benchmarks' history")

// generate makes a history, and returns a way to open it afresh, as each command does.
func generate(t testing.TB, plan storetest.Plan) (*storetest.History, func() Records) {
	t.Helper()
	history, err := storetest.Write(t.TempDir(), plan)
	check(t, err)
	source := store.Source{Config: history.Config, IndexDir: t.TempDir()}
	var opened *store.Store
	t.Cleanup(func() { _ = opened.Close() })
	return history, func() Records {
		if opened != nil {
			check(t, opened.Close())
		}
		opened, err = store.Open(t.Context(), source)
		check(t, err)
		return Records{Store: opened}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkQueries(b *testing.B) {
	history, open := generate(b, storetest.Plan{Messages: *benchMessages})
	ctx, sample := b.Context(), history.Sample
	at := book.Time(sample.Time.UnixNano())
	minute := Scope{Span: when.Span{From: at, To: at + book.Time(time.Minute)}, Sessions: []string{sample.Session}}
	run := func(name string, scan bool, ask func(Records) (found int, err error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if found, err := ask(open()); err != nil || found == 0 {
					b.Fatalf("found %d: %v", found, err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			if b.ReportMetric(float64(memory.HeapInuse>>20), "heap-MiB"); scan {
				b.ReportMetric(float64(history.Messages*b.N)/b.Elapsed().Seconds(), "messages/s")
			}
		})
	}
	search := func(search Search, format sheet.Format) func(Records) (int, error) {
		return func(r Records) (int, error) {
			printer := message.Style{Format: format}.Pipeline(io.Discard)
			tally, err := r.Messages(ctx, search, printer.Print)
			return tally.Found, cmp.Or(err, printer.Flush())
		}
	}
	order := func(r Records) (int, error) {
		trails, err := r.Order(ctx, sample.ClOrdID, Scope{})
		return len(trails), err
	}
	_, err := order(open()) // builds the index
	check(b, err)

	run("order", false, order)
	run("minute", false, search(Search{Scope: minute}, sheet.Table))
	run("firm-minute", false, search(Search{Scope: Scope{Span: minute.Span, Firms: minute.Sessions}}, sheet.Table))
	run("book", false, func(r Records) (int, error) {
		stood, err := r.Book(ctx, "SYM0", Point{Time: at})
		if err != nil {
			return 0, err
		}
		return stood.WriteOrders(io.Discard, sheet.Table, 0)
	})
	run("filter", true, search(Search{Words: message.Words{Tags: []string{"MsgSeqNum=1000"}}}, sheet.Table))
	for _, format := range message.Formats {
		run("scan-"+string(format), true, search(Search{}, format))
	}
	run("sessions", true, func(r Records) (int, error) { return r.WriteDaily(ctx, io.Discard, sheet.CSV, Scope{}) })
	run("export-orders", true, func(r Records) (int, error) { return r.WriteOrders(ctx, io.Discard, sheet.CSV, Export{}) })
	run("export-trades", true, func(r Records) (int, error) { return r.WriteTrades(ctx, io.Discard, sheet.CSV, Export{}) })
	run("export-ratios", true, func(r Records) (int, error) { return r.WriteRatios(ctx, io.Discard, sheet.CSV, Export{}) })
}
