package store

// Slab holds records of one type. The zero value is empty.
type Slab[T any] struct {
	pages pages[[slabPage]T]
	last  Ref
	free  []Ref
}

// Ref names a record in a Slab. Zero is none.
type Ref uint32

const slabPage = 256

// Reserve makes the zero Ref readable in an empty slab, as it is in any other: it gives a record that nothing uses.
func (s *Slab[T]) Reserve() { s.pages.grow() }

// At returns a record. The address is good until the next Freeze.
func (s *Slab[T]) At(r Ref) *T {
	// With one return the compiler would check for nil again: see peek.
	if page := s.pages.owned[r/slabPage]; page != nil {
		return &page[r%slabPage]
	}
	return &s.pages.own(uint32(r / slabPage))[r%slabPage]
}

// Peek returns a record for reading only, and spares its page the copy that At may make. It may not show later changes.
func (s *Slab[T]) Peek(r Ref) *T { return &s.pages.peek(uint32(r / slabPage))[r%slabPage] }

// Alloc returns a place for a record. It may hold an old one, so the caller sets every field.
func (s *Slab[T]) Alloc() (Ref, *T) {
	if len(s.free) > 0 {
		r := pop(&s.free)
		return r, s.At(r)
	}
	s.last++
	if int(s.last/slabPage) == len(s.pages.all) {
		s.pages.grow()
	}
	return s.last, s.At(s.last)
}

// Free gives a place back. Its record stays readable until the next Alloc.
func (s *Slab[T]) Free(r Ref) { s.free = append(s.free, r) }

// Len is the number of records held.
func (s *Slab[T]) Len() int { return int(s.last) - len(s.free) }

// Freeze returns the records as they stand, for any goroutine to read with At. It copies only the page table.
func (s *Slab[T]) Freeze() Slab[T] { return Slab[T]{pages: s.pages.freeze()} }
