package store

import "math/bits"

// segment is a small hash table.
type segment struct {
	buckets []bucket // a power of two of them
	used    int
	depth   uint8 // how many top bits its hashes share
}

// bucket is half a cache line, and is nearly always all that an operation reads.
type bucket struct {
	// tags has a byte of each record's hash, or zero for a free slot. Its top byte counts the records that found the
	// bucket full, and lie further on.
	tags uint64
	refs [bucketSlots]Ref
}

// slots is a set of a bucket's slots, as the top bits of their tags.
type slots uint64

const (
	bucketSlots = 6
	pairLoad    = 5 // the most records in two buckets, on average; any more and probes often go on to another
	maxBuckets  = 512

	// A probe steps over a run of numbers or digits, whose buckets fill up together.
	stride = runLength + 1

	lowBits    = 0x010101010101
	passedOnce = 1 << 56
	passedMost = 255 * passedOnce // a count that gets here stays here
)

// tagOf is never 1, which match could mistake for a free slot.
func tagOf(hash uint32) uint8 { return max(uint8(hash/maxBuckets), 2) }

// match returns the slots with a tag. After the first, it may include some whose tag differs in its lowest bit.
func (b *bucket) match(tag uint8) slots {
	diff := b.tags ^ lowBits*uint64(tag)
	return slots((diff - lowBits) &^ diff & (lowBits << 7))
}

func (s slots) first() int { return bits.TrailingZeros64(uint64(s)) / 8 }

func (s slots) rest() slots { return s & (s - 1) }

func (seg *segment) bucket(at uint32) *bucket { return &seg.buckets[int(at)&(len(seg.buckets)-1)] }

func (seg *segment) add(hash uint32, ref Ref) {
	seg.used++
	for at := hash; ; at += stride {
		b := seg.bucket(at)
		if free := b.match(0); free != 0 {
			b.tags |= uint64(tagOf(hash)) << (8 * free.first() & 63)
			b.refs[free.first()] = ref
			return
		}
		if b.tags < passedMost {
			b.tags += passedOnce
		}
	}
}

func (seg *segment) remove(hash uint32, ref Ref) {
	seg.used--
	for at := hash; ; at += stride {
		b := seg.bucket(at)
		for m := b.match(tagOf(hash)); m != 0; m = m.rest() {
			if b.refs[m.first()] == ref {
				b.tags &^= 0xff << (8 * m.first() & 63)
				b.refs[m.first()] = 0
				return
			}
		}
		if b.tags < passedMost {
			b.tags -= passedOnce
		}
	}
}
