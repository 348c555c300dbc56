package store

import "iter"

// Queues holds any number of first-in, first-out queues of Refs. They are stored in chunks, so that the
// next several Refs can be seen at once. The zero value is empty.
type Queues struct{ chunks Slab[chunk] }

// Queue is one queue of a Queues. The zero value is empty, and a copy can be read in a frozen Queues.
type Queue struct {
	front, back Ref // chunks
	start       int // of the front chunk's Refs
	length      int
}

type chunk struct {
	refs [ChunkLength]Ref
	next Ref
}

// ChunkLength is the most Refs that Front returns.
const ChunkLength = 31

// Len is the number of Refs in the queue.
func (q *Queue) Len() int { return q.length }

// Push adds a Ref at the back.
func (s *Queues) Push(q *Queue, r Ref) {
	i := (q.start + q.length) % ChunkLength
	if i == 0 {
		added, _ := s.chunks.Alloc()
		if q.length == 0 {
			q.front = added
		} else {
			s.chunks.At(q.back).next = added
		}
		q.back = added
	}
	s.chunks.At(q.back).refs[i] = r
	q.length++
}

// Front returns the first Ref of a queue that is not empty, with those that follow it in its chunk.
func (s *Queues) Front(q *Queue) []Ref {
	return s.chunks.At(q.front).refs[q.start:min(q.start+q.length, ChunkLength)]
}

// Pop drops the first Ref.
func (s *Queues) Pop(q *Queue) {
	q.length--
	if q.start++; q.start == ChunkLength {
		s.chunks.Free(q.front)
		q.front, q.start = s.chunks.At(q.front).next, 0
	}
}

// All walks a queue from its front.
func (s *Queues) All(q Queue) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for ; q.length > 0; q.front, q.start = s.chunks.At(q.front).next, 0 {
			for _, r := range s.Front(&q) {
				if !yield(r) {
					return
				}
				q.length--
			}
		}
	}
}

// Freeze returns the queues as they stand, for any goroutine to read with All.
func (s *Queues) Freeze() Queues { return Queues{s.chunks.Freeze()} }
