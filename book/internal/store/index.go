package store

// Index finds records by a hash of their key, which stays in the record. The zero value is empty.
//
// It is extendible hashing over open-addressed segments. Growth splits one small segment, so it never
// pauses, and removal leaves no tombstone, so endless churn allocates nothing, which Go's map does not promise.
type Index struct {
	directory []*segment // by the top depth bits of a hash
	depth     uint8
}

type segment struct {
	slots []slot // a power of two of them, at most half in use
	used  int
	depth uint8 // how many top bits its hashes share
}

type slot struct {
	hash uint32
	ref  Ref
}

const (
	minSlots = 16
	maxSlots = 4096

	// A probe steps over a whole run, so that runs that collide move aside together and do not pile up.
	stride        = runLength + 1
	strideInverse = 0xf0f0f0f1 // stride × strideInverse = 1 in 32 bits, so this turns a distance into steps
)

// Find returns the record with this hash that is accepts, or zero.
func (x *Index) Find(hash uint32, is func(Ref) bool) Ref {
	if x.directory == nil {
		return 0
	}
	slots := x.directory[x.position(hash)].slots
	mask := uint32(len(slots) - 1)
	for i := hash; ; i += stride {
		if s := slots[i&mask]; s.ref == 0 || s.hash == hash && is(s.ref) {
			return s.ref
		}
	}
}

// Add enters a record.
func (x *Index) Add(hash uint32, ref Ref) {
	if x.directory == nil {
		x.directory = []*segment{{slots: make([]slot, minSlots)}}
	}
	seg := x.directory[x.position(hash)]
	seg.add(slot{hash, ref})
	if seg.used > len(seg.slots)/2 {
		x.grow(seg, hash)
	}
}

// Remove takes out a record that was added.
func (x *Index) Remove(hash uint32, ref Ref) {
	seg := x.directory[x.position(hash)]
	slots, mask := seg.slots, uint32(len(seg.slots)-1)
	hole := hash
	for slots[hole&mask].ref != ref {
		hole += stride
	}
	// Move up each later entry whose probe would otherwise stop at the hole.
	for i := hole + stride; slots[i&mask].ref != 0; i += stride {
		if s := slots[i&mask]; (i-s.hash)*strideInverse&mask >= (i-hole)*strideInverse {
			slots[hole&mask], hole = s, i
		}
	}
	slots[hole&mask] = slot{}
	seg.used--
}

// Touch reads the first slot for a hash, to bring it into the cache. The index must not be empty.
func (x *Index) Touch(hash uint32) uint32 {
	slots := x.directory[x.position(hash)].slots
	return slots[hash&uint32(len(slots)-1)].hash
}

func (x *Index) position(hash uint32) uint64 { return uint64(hash) << (x.depth & 31) >> 32 }

// grow doubles the segment that holds hash, or splits it once it is full size.
func (x *Index) grow(seg *segment, hash uint32) {
	var buffer [maxSlots]slot
	old := buffer[:copy(buffer[:], seg.slots)]
	if len(old) < maxSlots {
		seg.slots = make([]slot, 2*len(old))
	} else {
		clear(seg.slots)
		x.split(seg, hash)
	}
	seg.used = 0
	for _, s := range old {
		if s.ref != 0 {
			x.directory[x.position(s.hash)].add(s)
		}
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
	upper := &segment{slots: make([]slot, maxSlots), depth: seg.depth}
	half := uint64(1) << (x.depth - seg.depth)
	first := x.position(hash)&^(half-1) | half
	for i := range half {
		x.directory[first+i] = upper
	}
}

func (seg *segment) add(s slot) {
	mask := uint32(len(seg.slots) - 1)
	i := s.hash
	for seg.slots[i&mask].ref != 0 {
		i += stride
	}
	seg.slots[i&mask] = s
	seg.used++
}
