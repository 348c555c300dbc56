package book

import (
	"math/bits"
	"math/rand/v2"

	"fixvenue/book/internal/store"
)

// orderNumbers finds an order by its number. Orders come, and mostly go, in number order, so it indexes runs of
// them: neighbours then share a cache line, where an entry each would cost every order two misses.
type orderNumbers struct {
	index store.Index
	runs  store.Slab[numberRun]
	seed  uint64 // shapes the index, never an event
}

// orderNumber counts a shard's accepted orders from 1. It is the OrderID without the shard's part.
type orderNumber uint64

type numberRun struct {
	key    orderNumber // number / runLength
	used   uint32
	orders [runLength]store.Ref
}

const runLength = 16

func newOrderNumbers() orderNumbers { return orderNumbers{seed: rand.Uint64()} }

func (x *orderNumbers) find(n orderNumber) store.Ref {
	if _, run := x.run(n / runLength); run != nil {
		return run.orders[n%runLength]
	}
	return 0
}

func (x *orderNumbers) add(n orderNumber, order store.Ref) {
	ref, run := x.run(n / runLength)
	if run == nil {
		ref, run = x.runs.Alloc()
		*run = numberRun{key: n / runLength}
		x.index.Add(x.hash(run.key), ref)
	}
	run.orders[n%runLength] = order
	run.used++
}

func (x *orderNumbers) remove(n orderNumber) {
	ref, run := x.run(n / runLength)
	run.orders[n%runLength] = 0
	if run.used--; run.used == 0 {
		x.index.Remove(x.hash(run.key), ref)
		x.runs.Free(ref)
	}
}

func (x *orderNumbers) run(key orderNumber) (store.Ref, *numberRun) {
	var run *numberRun
	ref := x.index.Find(x.hash(key), func(ref store.Ref) bool {
		run = x.runs.At(ref)
		return run.key == key
	})
	if ref == 0 {
		return 0, nil
	}
	return ref, run
}

func (x *orderNumbers) hash(key orderNumber) uint32 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(uint64(key)^x.seed, golden)
	return uint32((hi ^ lo) * golden >> 32)
}
