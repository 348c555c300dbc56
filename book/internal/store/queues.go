package store

import "iter"

// Queues holds any number of first-in, first-out queues of Refs. The zero value is empty.
type Queues struct {
	chunks  Slab[chunk]
	touched Ref // keeps the compiler from dropping reads that are made for the cache
}

// Queue is one queue of a Queues. The zero value is empty, and a copy can be read in a frozen Queues.
type Queue struct {
	front, back Ref // chunks
	start, end  int // in the front chunk's Refs, and in the back one's
	length      int
}

type chunk struct {
	refs [chunkLength]Ref
	next Ref
}

const (
	chunkLength = 127
	refsPerLine = 16 // of the cache
)

// Len is the number of Refs in the queue.
func (q *Queue) Len() int { return q.length }

// Push adds a Ref at the back.
func (s *Queues) Push(q *Queue, r Ref) {
	if q.end == 0 {
		added, _ := s.chunks.Alloc()
		if q.length == 0 {
			q.front = added
		} else {
			s.chunks.At(q.back).next = added
		}
		q.back = added
	}
	s.chunks.At(q.back).refs[q.end] = r
	if q.end++; q.end == chunkLength {
		q.end = 0
	}
	q.length++
}

// Pop takes the first Ref.
func (s *Queues) Pop(q *Queue) Ref {
	front := s.chunks.Peek(q.front)
	if q.start == 0 {
		for i := 0; i < chunkLength; i += refsPerLine {
			s.touched += front.refs[i]
		}
	}
	r := front.refs[q.start]
	q.length--
	if q.start++; q.start == chunkLength {
		s.chunks.Free(q.front)
		q.front, q.start = front.next, 0
	}
	return r
}

// All walks a queue from its front.
func (s *Queues) All(q Queue) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for ; q.length > 0; q.front, q.start = s.chunks.At(q.front).next, 0 {
			for _, r := range s.chunks.At(q.front).refs[q.start:min(q.start+q.length, chunkLength)] {
				if !yield(r) {
					return
				}
				q.length--
			}
		}
	}
}

// Freeze returns the queues as they stand, for any goroutine to read with All.
func (s *Queues) Freeze() Queues { return Queues{chunks: s.chunks.Freeze()} }
