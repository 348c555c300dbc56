package book_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"fixvenue/book"
)

var fixedSeed = flag.Uint64("seed", 0, "repeat the random tests with this seed")

func newSeed(t *testing.T) uint64 {
	seed := *fixedSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("repeat with -seed %d", seed)
	return seed
}

// scenarios are the markets that random commands are tried on.
var scenarios = []struct {
	name           string
	bounds         book.Bounds
	prices, rarity int
}{
	{"smallest bounds", book.Bounds{OpenOrders: 1, ClOrdIDs: 1}, 2, 30},
	{"tight bounds", book.Bounds{OpenOrders: 8, ClOrdIDs: 70}, 5, 100},
	{"short days", book.Bounds{OpenOrders: 1000, ClOrdIDs: 1000}, 10, 20},
	{"short days with grace", book.Bounds{OpenOrders: 1000, ClOrdIDs: 1000, GraceTicks: 2}, 10, 20},
	{"deep levels", book.Bounds{OpenOrders: 1000, ClOrdIDs: 500}, 3, 3000},
	{"sparse levels", book.Bounds{OpenOrders: 1000, ClOrdIDs: 500}, 1_000_000, 500},
	{"dear orders", book.Bounds{OpenOrders: 100, ClOrdIDs: 100}, 10_000_000, 500},
}

func TestAgreesWithTheReference(t *testing.T) {
	seed := newSeed(t)
	sawKind, sawReason := map[book.EventKind]bool{}, map[book.Reason]bool{}
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			g, p := seeded(seed, s.prices, s.rarity), newPair(t, s.bounds)
			for i := range 30_000 {
				for _, e := range g.saw(p.apply(g.next())) {
					sawKind[e.Kind], sawReason[e.Reason] = true, true
				}
				if i%500 == 0 && p.market.Size() != p.reference.Size() {
					t.Fatalf("Size = %d, want %d", p.market.Size(), p.reference.Size())
				}
			}
		})
	}
	requireAll(t, eventKinds, sawKind)
	requireAll(t, reasons, sawReason)
}

func requireAll[T comparable](t *testing.T, all map[T]string, saw map[T]bool) {
	for value, word := range all {
		if !saw[value] {
			t.Errorf("the random commands never caused %s", word)
		}
	}
}

// FuzzApply lets the fuzzer make the generator's choices.
func FuzzApply(f *testing.F) {
	for seed := range byte(4) {
		choices := make([]byte, 2000)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(choices)
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		g := &generator{prices: 4, rarity: 20, intN: func(n int) int {
			if len(choices) == 0 {
				return 0
			}
			choice := int(choices[0])
			choices = choices[1:]
			return choice % n
		}}
		p := newPair(t, book.Bounds{OpenOrders: 4, ClOrdIDs: 6})
		for len(choices) > 0 {
			g.saw(p.apply(g.next()))
			if g.oneIn(16) {
				p.market = restore(t, snapshot(t, p.market.Freeze()))
			}
		}
	})
}

// More levels are emptied than are kept, the best of them first, while some are filled again.
func TestDroppedLevelsLeaveTheRestInOrder(t *testing.T) {
	const levels = 3000
	p := newPair(t, book.StandardBounds())
	apply := p.say
	apply("- list")
	for price := 1; price <= levels; price++ {
		apply("A new o%d sell 1@%[1]d", price)
	}
	for price := 1; price <= levels; price++ {
		apply("A cancel c%d orig=o%[1]d", price)
		if price%10 == 0 && price > 1500 {
			apply("A new again%d sell 1@%d", price, price*7%levels+1)
		}
	}
	if events := apply("B new sweep buy 150@0 market fok"); len(events) != 1+2*150 {
		t.Errorf("the sweep gave %d events, want 301", len(events))
	}
}

func TestALongCascadeRunsToItsEnd(t *testing.T) {
	const stops = 20_000
	d := newDriver(book.StandardBounds())
	for price := book.Price(1); price <= stops+1; price++ {
		d.order(book.Sell, price, 1, book.Day)
	}
	d.cmd.OrdType = book.StopOrder
	for d.cmd.StopPx = 1; d.cmd.StopPx <= stops; d.cmd.StopPx++ {
		d.order(book.Buy, 0, 1, book.Day)
	}
	d.cmd.OrdType, d.cmd.StopPx = book.LimitOrder, 0
	d.order(book.Buy, 1, 1, book.Day)
	if last := d.events[len(d.events)-1]; len(d.events) != 3+3*stops || last.LastPx != stops+1 {
		t.Errorf("%d events, ending with %+v", len(d.events), last)
	}
}

func TestApplyAppends(t *testing.T) {
	market, tick := book.New(0), &book.Command{Kind: book.Tick}
	var ids []book.ExecID
	for _, e := range market.Apply(tick, market.Apply(tick, nil)) {
		ids = append(ids, e.ExecID)
	}
	if want := []book.ExecID{1, 2}; !slices.Equal(ids, want) {
		t.Errorf("ExecIDs = %v, want %v", ids, want)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for name, start := range map[string]func(*driver) func(){
		"round trips":   roundTrips,
		"mixed":         func(d *driver) func() { return mixed(d, 1000) },
		"replace chain": replaceChain,
		"uuids":         func(d *driver) func() { d.uuids = true; return mixed(d, 1000) },
		"controlled":    func(d *driver) func() { idleControls(d); return mixed(d, 1000) },
		"watched":       func(d *driver) func() { d.watch(); return mixed(d, 1000) },
	} {
		t.Run(name, func(t *testing.T) {
			const remembered = 2000
			d := newDriver(book.Bounds{OpenOrders: 1000, ClOrdIDs: remembered})
			stream := d.streams(start(d), 2000)
			tick, discard := &book.Command{Kind: book.Tick}, func([]book.Event) {}
			batch := func() {
				stream()
				d.market.Stream(tick, discard)
			}
			for range 50 {
				batch()
			}
			// AllocsPerRun rounds down, so a run is a batch: one allocation in 2,000 commands fails.
			if allocs := testing.AllocsPerRun(50, batch); allocs != 0 {
				t.Errorf("%v allocations in a batch", allocs)
			}
			if size, most := d.market.Size(), 1000+len(loadSessions)*remembered; size > most {
				t.Errorf("Size = %d, want at most %d", size, most)
			}
		})
	}
}

func TestMemoryDoesNotGrowWithHistory(t *testing.T) {
	d := newDriver(book.Bounds{OpenOrders: 10, ClOrdIDs: 100})
	d.cmd.Memo = make([]byte, 100)
	churn := func() float64 {
		for range 20_000 {
			price := book.Price(d.count + 1) // never the same level twice
			d.amend(book.Cancel, d.amend(book.Replace, d.order(book.Buy, price, 1, book.Day), book.Buy), book.Buy)
			d.order(book.Buy, price, 0, book.Day)
		}
		return heapInUse()
	}
	if first, second := churn(), churn(); second > first+0.25 {
		t.Errorf("the heap grew from %.2f to %.2f MiB", first, second)
	}
	if size := d.market.Size(); size != 50 {
		t.Errorf("Size = %d, want the 50 orders behind the last 100 ClOrdIDs", size)
	}
}
