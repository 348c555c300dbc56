// Package store holds a book's records where the garbage collector need not look: in large pages, named by
// number instead of by pointer. Space is reused and never given back, so a steady state allocates nothing,
// and no operation moves more than a page at a time, so none pauses.
package store

import "slices"

// Batch is how many records are worth reading together. A read that misses the cache takes as long as a whole command,
// but the processor waits for many at once if they are close together in the code. So a batch has one loop to work out
// its addresses, and another that does nothing but read them.
const Batch = 128

// pages is a table of pages that are copied on first use after a freeze.
type pages[P any] struct {
	all   []*P
	owned []*P // nil where a frozen copy shares the page
}

func (p *pages[P]) grow() {
	page := new(P)
	p.all, p.owned = append(p.all, page), append(p.owned, page)
}

// peek returns a page that may be shared. Its check for nil spares the compiler's, which would read the page's first
// cache line.
func (p *pages[P]) peek(i uint32) *P {
	page := p.all[i]
	if page == nil {
		panic("store: a page is missing")
	}
	return page
}

// own replaces a shared page with a copy.
func (p *pages[P]) own(i uint32) *P {
	page := new(P)
	*page = *p.all[i]
	p.all[i], p.owned[i] = page, page
	return page
}

// freeze returns a table for reading only, which later writes to p do not reach.
func (p *pages[P]) freeze() pages[P] {
	clear(p.owned)
	all := slices.Clone(p.all)
	return pages[P]{all, all}
}

// pop takes the most recently freed place, which is the likeliest to be in the cache.
func pop[T any](free *[]T) T {
	last := len(*free) - 1
	place := (*free)[last]
	*free = (*free)[:last]
	return place
}
