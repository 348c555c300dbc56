package store

// Numbers finds records by a number that counts upwards. Neighbours share a block, so that few need the Index.
type Numbers struct {
	hasher Hasher
	index  Index
	blocks Slab[block]
	newest *block

	// Removals wait here, so that their cache misses can overlap.
	leaving []uint64
}

type block struct {
	key  uint64 // its numbers over blockLength
	used int32
	refs [blockLength]Ref
}

const blockLength = 32

// NewNumbers returns an empty Numbers.
func NewNumbers() Numbers { return Numbers{hasher: NewHasher()} }

// Find returns the record with a number, or zero.
func (x *Numbers) Find(number uint64) Ref {
	x.flush()
	if ref := x.find(number / blockLength); ref != 0 {
		return x.blocks.At(ref).refs[number%blockLength]
	}
	return 0
}

// Add enters a record under a number that has none.
func (x *Numbers) Add(number uint64, ref Ref) {
	if key := number / blockLength; x.newest == nil || x.newest.key != key {
		x.newest = x.block(key)
	}
	x.newest.refs[number%blockLength] = ref
	x.newest.used++
}

// Remove takes out a number that was added. It may not be added again.
func (x *Numbers) Remove(number uint64) {
	if x.leaving = append(x.leaving, number); len(x.leaving) == blockLength {
		x.flush()
	}
}

func (x *Numbers) flush() {
	for _, number := range x.leaving {
		ref := x.find(number / blockLength)
		b := x.blocks.At(ref)
		b.refs[number%blockLength] = 0
		if b.used--; b.used == 0 {
			x.index.Remove(x.hasher.Number(b.key), ref)
			x.blocks.Free(ref)
			x.newest = nil
		}
	}
	x.leaving = x.leaving[:0]
}

func (x *Numbers) find(key uint64) Ref {
	return x.index.Find(x.hasher.Number(key), func(ref Ref) bool { return x.blocks.At(ref).key == key })
}

// block finds a block or makes it.
func (x *Numbers) block(key uint64) *block {
	if ref := x.find(key); ref != 0 {
		return x.blocks.At(ref)
	}
	ref, b := x.blocks.Alloc()
	*b = block{key: key}
	x.index.Add(x.hasher.Number(key), ref, func(ref Ref) uint32 { return x.hasher.Number(x.blocks.At(ref).key) })
	return b
}
