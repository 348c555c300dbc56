package store

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// Hasher makes the hashes for an Index. It is seeded at random, so that no member can choose keys that collide;
// the seed decides where an entry lies and nothing else.
//
// Most keys count upwards. Those that differ only at their very end form a run and get neighbouring hashes,
// so that they are read from memory together.
type Hasher struct {
	textSeed   maphash.Seed
	numberSeed uint64
}

const runLength = 16

// NewHasher returns a Hasher with a seed of its own.
func NewHasher() Hasher { return Hasher{maphash.MakeSeed(), rand.Uint64()} }

// Text hashes a string.
func (h *Hasher) Text(b []byte) uint32 {
	if len(b) == 0 {
		return 0
	}
	last := len(b) - 1
	return uint32(maphash.Bytes(h.textSeed, b[:last])) + uint32(b[last])
}

// Number hashes a number.
func (h *Hasher) Number(n uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(n/runLength^h.numberSeed, golden)
	return uint32((hi^lo)*golden>>32 + n%runLength)
}
