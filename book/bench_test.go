package book_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"fixvenue/book"
)

const million = 1_000_000

// An op is one command. They come in batches, as an engine's do under load, and making them is not timed.
func BenchmarkApply(b *testing.B) {
	for _, flow := range []struct {
		name  string
		start func(*driver) func()
	}{
		{"mixed/live=1000", func(d *driver) func() { return mixed(d, 1000) }},
		{"mixed/live=1000000", func(d *driver) func() { return mixed(d, million) }},
		{"mixed/live=1000,uuids", func(d *driver) func() { d.uuids = true; return mixed(d, 1000) }},
		{"mixed/live=1000,memos", func(d *driver) func() { d.cmd.Memo = make([]byte, 40); return mixed(d, 1000) }},
		{"mixed/live=1000,stops=100000", func(d *driver) func() { distantStops(d, 100_000); return mixed(d, 1000) }},
		{"mixed/live=1000,controls", func(d *driver) func() { idleControls(d); return mixed(d, 1000) }},
		{"mixed/live=1000,watched", func(d *driver) func() { d.watch(); return mixed(d, 1000) }},
		{"round-trips", roundTrips},
		{"replace-chain", replaceChain},
	} {
		b.Run(flow.name, func(b *testing.B) {
			d := newDriver(book.StandardBounds())
			step := flow.start(d)
			settle(step)
			heap := heapInUse()
			b.ReportAllocs()
			stream, took, sent := d.streams(step, book.ReadAhead), time.Duration(0), 0
			for i := 0; b.Loop(); i++ {
				if i == sent {
					took, sent = took+stream(), sent+book.ReadAhead
				}
			}
			b.ReportMetric(float64(took)/float64(sent), "ns/op")
			b.ReportMetric(float64(sent)/took.Seconds(), "commands/s")
			b.ReportMetric(heap, "heap-MiB")
		})
	}
}

// Nothing can be read ahead, and the time includes making each command.
func BenchmarkOneByOne(b *testing.B) {
	for _, live := range []int{1000, million} {
		b.Run(fmt.Sprint("live=", live), func(b *testing.B) {
			step := mixed(newDriver(book.StandardBounds()), live)
			settle(step)
			for b.Loop() {
				step()
			}
		})
	}
}

// The market has 5,000 instruments and 500 sessions.
func BenchmarkIdleTick(b *testing.B) {
	market := book.New(0)
	var events []book.Event
	apply := func(cmd book.Command) { events = market.Apply(&cmd, events[:0]) }
	for i := range 5000 {
		name := fmt.Append(nil, i)
		apply(book.Command{Kind: book.List, Symbol: name})
		if i < 500 {
			apply(book.Command{Kind: book.NewOrder, Session: name, Symbol: name, ClOrdID: name, Side: book.Buy, OrdType: book.MarketOrder, TimeInForce: book.IOC, Qty: 1})
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		apply(book.Command{Kind: book.Tick})
	}
}

// shapes are books of a million bids, from the deepest to the widest.
var shapes = []struct {
	name   string
	levels int
}{{"deep", 1}, {"even", 1000}, {"wide", million}}

func millionBids(levels int) *driver {
	d := newDriver(book.StandardBounds())
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(million) {
		d.order(book.Buy, book.Price(1+i%levels), 1, book.Day)
	}
	return d
}

func BenchmarkSweep(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			events := make([]book.Event, 0, 2*million+1)
			for b.Loop() {
				b.StopTimer()
				d := millionBids(shape.levels)
				d.events = events
				b.StartTimer()
				d.order(book.Sell, 1, million, book.FOK)
			}
		})
	}
}

func BenchmarkMassCancel(b *testing.B) {
	const orders = 100_000
	for name, symbol := range map[string][]byte{"all": nil, "symbol": loadSymbols[0]} {
		b.Run(name, func(b *testing.B) {
			d := newDriver(book.StandardBounds())
			for b.Loop() {
				b.StopTimer()
				d.cmd.Symbol = loadSymbols[0]
				for i := range orders {
					d.order(book.Buy, book.Price(1+i%1000), 1, book.Day)
				}
				d.cmd.Symbol, d.cmd.Side = symbol, 0
				b.StartTimer()
				if d.send(book.MassCancel); len(d.events) != orders+1 {
					b.Fatalf("%d events", len(d.events))
				}
			}
		})
	}
}

// Each step is an order and a mass cancel of it, by a session that has a million in another instrument.
func BenchmarkNarrowMassCancel(b *testing.B) {
	d := millionBids(1000)
	d.amend(book.Cancel, 1, book.Buy)
	d.cmd.Symbol = loadSymbols[1]
	d.send(book.MassStatus)
	for b.Loop() {
		d.order(book.Buy, 1, 1, book.Day)
		if d.send(book.MassCancel); len(d.events) != 2 {
			b.Fatalf("%d events", len(d.events))
		}
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			market := millionBids(shape.levels).market
			data := snapshot(b, market.Freeze())
			b.Run("freeze", func(b *testing.B) {
				for b.Loop() {
					market.Freeze()
				}
			})
			b.Run("write", func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if _, err := market.Freeze().WriteTo(io.Discard); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run("restore", func(b *testing.B) {
				for b.Loop() {
					restore(b, data)
				}
			})
		})
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func snapshot(tb testing.TB, image *book.Image) []byte {
	tb.Helper()
	var data bytes.Buffer
	if n, err := image.WriteTo(&data); err != nil || n != int64(data.Len()) {
		tb.Errorf("WriteTo = %d, %v after writing %d bytes", n, err, data.Len())
	}
	return data.Bytes()
}

func restore(tb testing.TB, data []byte) *book.Market {
	tb.Helper()
	market, err := book.Restore(bytes.NewReader(data))
	if err != nil {
		tb.Fatal(err)
	}
	return market
}
