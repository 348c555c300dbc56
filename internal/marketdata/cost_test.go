package marketdata

import (
	"fmt"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

func (x *exchange) keptBytes() (size int) {
	x.desk.mu.Lock()
	defer x.desk.mu.Unlock()
	for _, m := range x.desk.mirrors {
		for _, c := range m.channels {
			for _, f := range c.frames {
				size += len(f.run)
			}
		}
	}
	return size
}

func TestASubscriberWithManyViewsThatStopsReadingCostsLittle(t *testing.T) {
	withExchange(t, func(x *exchange) {
		const views = 40
		for price := range MaxDepth {
			x.order(book.Buy, 1, 1+price, 0)
		}
		quick, stalled := x.subscribe(5, false), x.subscribe(MaxDepth, true)
		for i := range views {
			q := stalled.query
			q.ID, q.Depth = fmt.Append(nil, i), MaxDepth-1-i
			stalled.subscriber.bySymbol["X"] = 0 // as if each were to a symbol of its own
			if fault := stalled.subscriber.subscribe(&q); fault != 0 {
				t.Fatal(fault)
			}
		}
		for more := true; more; {
			_, more = stalled.subscriber.update()
		}
		for range 2 * maxBacklog / (MaxDepth * len(fix.AppendLevel(nil, fix.Level{}))) {
			x.order(book.Buy, 1, MaxDepth, 0)
			if quick.read(); x.keptBytes() > maxOwed+maxBacklog {
				t.Fatalf("%d bytes are kept", x.keptBytes())
			}
		}
		if kept := x.keptBytes(); kept > 0 || quick.snapshots != 1 {
			t.Errorf("%d bytes are still made for nobody, and the quick reader had %d snapshots", kept, quick.snapshots)
		}
	})
}

func TestASubscriberToAWatchThatWasAboutToLapseMissesNoTrade(t *testing.T) {
	withExchange(t, func(x *exchange) {
		time.Sleep(renewEvery / 2)
		x.subscribe(0, false).subscriber.Close()
		x.tick(book.WatchTicks-2, time.Second)
		r := x.subscribe(0, false)
		x.tick(4, 0)
		x.order(book.Buy, 1, 9, 0)
		x.order(book.Sell, 1, 9, 0)
		if r.read(); r.snapshots != 1 || len(r.printed) != 1 {
			t.Errorf("%d snapshots and %d trades", r.snapshots, len(r.printed))
		}
	})
}
