package store

import (
	"iter"
	"slices"
)

// Index finds records by a hash of their key. Both stay in the record. The zero value is empty.
//
// It is extendible hashing over open-addressed segments. Growth splits one small segment, so it never
// pauses, and removal leaves no tombstone, so endless churn allocates nothing, which Go's map does not promise.
type Index struct {
	directory []*segment // by the top depth bits of a hash
	depth     uint8
}

// Matches yields the records that may have a hash. There is seldom one that does not.
func (x *Index) Matches(hash uint32) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		if x.directory == nil {
			return
		}
		seg := x.segment(hash)
		for at, left := hash, len(seg.buckets); left > 0; at, left = at+stride, left-1 {
			b := seg.bucket(at)
			for m := b.match(tagOf(hash)); m != 0; m = m.rest() {
				if !yield(b.refs[m.first()]) {
					return
				}
			}
			if b.tags < passedOnce {
				return
			}
		}
	}
}

// Add enters a record. It calls hashOf, for this record among others, only when the index has to grow.
func (x *Index) Add(hash uint32, ref Ref, hashOf func(Ref) uint32) {
	if x.directory == nil {
		x.directory = []*segment{{buckets: make([]bucket, 1)}}
	}
	seg := x.segment(hash)
	seg.add(hash, ref)
	if 2*seg.used > len(seg.buckets)*pairLoad {
		x.grow(seg, hash, hashOf)
	}
}

// Remove takes out a record that was added.
func (x *Index) Remove(hash uint32, ref Ref) { x.segment(hash).remove(hash, ref) }

// Spot is where an Index will look for a hash. It is for reading ahead, and may be out of date after an Add.
type Spot struct {
	bucket *bucket
	hash   uint32
}

var noBucket bucket

// Spot finds a hash's place without reading it.
func (x *Index) Spot(hash uint32) Spot {
	if x.directory == nil {
		return Spot{&noBucket, hash}
	}
	return Spot{x.segment(hash).bucket(hash), hash}
}

// Touch reads the spot, to bring it into the cache.
func (s Spot) Touch() uint32 { return uint32(s.bucket.tags) }

// Guess returns the first of the Matches if it is at the spot, or zero, and reads no record.
func (s Spot) Guess() Ref {
	if m := s.bucket.match(tagOf(s.hash)); m != 0 {
		return s.bucket.refs[m.first()]
	}
	return 0
}

func (x *Index) segment(hash uint32) *segment { return x.directory[x.position(hash)] }

func (x *Index) position(hash uint32) uint64 { return uint64(hash) << (x.depth & 31) >> 32 }

// grow doubles the segment that holds hash, or splits it once it is full size.
func (x *Index) grow(seg *segment, hash uint32, hashOf func(Ref) uint32) {
	var (
		refs   [maxBuckets * bucketSlots]Ref
		hashes [len(refs)]uint32
	)
	held := refs[:0]
	for _, b := range seg.buckets {
		held = append(held, b.refs[:]...)
	}
	held = slices.DeleteFunc(held, func(ref Ref) bool { return ref == 0 })
	for i, ref := range held {
		hashes[i] = hashOf(ref) // in a loop of their own, the cache misses overlap
	}
	if len(seg.buckets) < maxBuckets {
		seg.buckets = make([]bucket, 2*len(seg.buckets))
	} else {
		clear(seg.buckets)
		x.split(seg, hash)
	}
	seg.used = 0
	for i, ref := range held {
		x.segment(hashes[i]).add(hashes[i], ref)
	}
}

// split points the upper half of a segment's directory entries at a new segment.
func (x *Index) split(seg *segment, hash uint32) {
	if seg.depth == x.depth {
		doubled := make([]*segment, 2*len(x.directory))
		for i := range doubled {
			doubled[i] = x.directory[i/2]
		}
		x.directory = doubled
		x.depth++
	}
	seg.depth++
	upper := &segment{buckets: make([]bucket, maxBuckets), depth: seg.depth}
	half := uint64(1) << (x.depth - seg.depth)
	first := x.position(hash)&^(half-1) | half
	for i := range half {
		x.directory[first+i] = upper
	}
}
