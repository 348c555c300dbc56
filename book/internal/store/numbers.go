package store

// Numbers finds records by a number that counts upwards. Neighbours share a block, so that few need the Index.
type Numbers struct {
	hasher  Hasher
	index   Index
	blocks  Slab[block]
	newest  *block
	touched uint32 // keeps the compiler from dropping reads that are made for the cache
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

// Remove takes out at most Batch numbers that were added. They may not be added again.
func (x *Numbers) Remove(numbers ...uint64) {
	var (
		spots  [Batch]Spot
		blocks [Batch]*block
		sum    uint32
	)
	for i, number := range numbers {
		spots[i] = x.index.Spot(x.hasher.Number(number / blockLength))
	}
	for _, spot := range spots[:len(numbers)] {
		sum += spot.Touch()
	}
	for i, spot := range spots[:len(numbers)] {
		blocks[i] = x.blocks.At(spot.Guess())
	}
	for i, number := range numbers {
		sum += uint32(blocks[i].key) + uint32(blocks[i].refs[number%blockLength])
	}
	x.touched = sum
	for i, number := range numbers {
		b, key := blocks[i], number/blockLength
		if b.key != key || b.used == 0 {
			b = x.blocks.At(x.find(key))
		}
		b.refs[number%blockLength] = 0
		if b.used--; b.used == 0 {
			ref := x.find(key)
			x.index.Remove(spots[i].hash, ref)
			x.blocks.Free(ref)
			x.newest = nil
		}
	}
}

func (x *Numbers) find(key uint64) Ref {
	for ref := range x.index.Matches(x.hasher.Number(key)) {
		if x.blocks.Peek(ref).key == key {
			return ref
		}
	}
	return 0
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
