package store

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// key is the hash of an ID or of a session's name.
type key uint64

func idKey(id []byte) key        { return key(xxhash.Sum64(id)) }
func sessionKey(name []byte) key { return ^idKey(name) }

// numberKey spares the events' IDs the trip through text.
func numberKey(id uint64) key {
	high, low := bits.Mul64(id^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
	return key((high ^ low) * 0xd6e8feb86659fd93)
}

// bloom is a Bloom filter whose size is a power of two, so that it can be cut to fit once it is full.
// The empty one may have any key.
type bloom []byte

const (
	bloomSize = 32 << 10 // to start with
	probes    = 7
	// maxFill keeps false hits below one in a thousand.
	maxFill = 0.37
)

func (b bloom) add(k key) {
	mask, step := uint32(len(b)*8-1), uint32(k)|1
	for i, bit := 0, uint32(k>>32); i < probes; i, bit = i+1, bit+step {
		b[bit&mask>>3] |= 1 << (bit & 7)
	}
}

func (b bloom) mayHave(k key) bool {
	mask, step := uint32(len(b)*8-1), uint32(k)|1
	for i, bit := 0, uint32(k>>32); i < probes && len(b) > 0; i, bit = i+1, bit+step {
		if b[bit&mask>>3]&(1<<(bit&7)) == 0 {
			return false
		}
	}
	return true
}

// mayHaveAny is true of no keys, which ask for nothing.
func (b bloom) mayHaveAny(keys []key) bool {
	return len(keys) == 0 || slices.ContainsFunc(keys, b.mayHave)
}

// fitted returns a copy, folded in half for as long as it stays sparse enough.
func (b bloom) fitted() bloom {
	for len(b) > 8 {
		half, set := make(bloom, len(b)/2), 0
		for i := 0; i < len(half); i += 8 {
			word := le.Uint64(b[i:]) | le.Uint64(b[len(half)+i:])
			le.PutUint64(half[i:], word)
			set += bits.OnesCount64(word)
		}
		if float64(set) > maxFill*8*float64(len(half)) {
			break
		}
		b = half
	}
	return slices.Clone(b)
}
