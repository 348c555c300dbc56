package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"fixvenue/sequencer"
)

// walk is an index, as far as it has been loaded or built.
type walk struct {
	full []page
	open page
	end  place // of the open page
}

// advance moves w to the last whole block before end, and returns the sketch of what is left.
func (x *index) advance(ctx context.Context, w *walk, end sequencer.Offset) (*sketcher, error) {
	for {
		if len(w.open.blocks) == 0 && x.load(ctx, w, end) {
			continue
		}
		before := len(w.open.blocks)
		tail, err := x.build(ctx, w, end)
		kept := len(w.open.blocks) > before && w.open.save(x.path(w.open.From), &w.end) == nil
		if len(w.open.blocks) < pageBlocks {
			return tail, err
		}
		// With nowhere to save them, the keys are given up for the sake of memory, and searches read more.
		w.open.blocks = slices.Clone(w.open.blocks)
		for i := range w.open.blocks {
			w.open.blocks[i].Keys = nil
		}
		if kept {
			w.open.blocks = nil
		}
		w.turnPage()
	}
}

func (w *walk) turnPage() {
	w.full, w.open = append(w.full, w.open), page{Extent: emptyAt(w.open.To)}
}

// load takes the longest copy of the next page that is whole and of this log. It reports whether that was a full one.
func (x *index) load(ctx context.Context, w *walk, end sequencer.Offset) bool {
	for _, path := range x.paths(w.open.From) {
		h, blocks, err := readPage(path, func(h *heading) bool { return h.Blocks < pageBlocks })
		if err != nil || h.Extent.From != w.open.From || h.Extent.To <= w.open.To || h.Extent.To > end || h.Blocks > pageBlocks {
			continue
		}
		if last, err := sequencer.At(ctx, x.store, x.stream, h.Extent.To-1); err != nil || xxhash.Sum64(last.Data) != h.End.Last {
			continue
		}
		if w.open, w.end = (page{h.Extent, h.End.Last, blocks}), h.End; blocks == nil {
			w.turnPage()
			return true
		}
	}
	return false
}

// build adds blocks to the open page until it is full, or the records end.
func (x *index) build(ctx context.Context, w *walk, end sequencer.Offset) (*sketcher, error) {
	s, task := newSketcher(x.stream.Topic, &w.end), "Indexing "+x.stream.String()
	reported := false
	for rec, err := range sequencer.Scan(ctx, x.store, x.stream, s.next(), end) {
		if err != nil {
			return nil, err
		}
		if err := s.add(rec); err != nil {
			return nil, fmt.Errorf("%s at offset %d: %w", x.stream, rec.Offset, err)
		}
		if s.bytes < blockBytes {
			continue
		}
		b := s.finish()
		w.open.add(b, &s.place)
		w.end, reported = s.clone(), true
		if x.store.Report(task, int64(rec.Offset), int64(end)); len(w.open.blocks) == pageBlocks {
			return s, nil
		}
	}
	if reported {
		x.store.Report(task, int64(end), int64(end))
	}
	return s, nil
}

// blocks returns a page's blocks, after building them again if its file has gone bad.
func (x *index) blocks(ctx context.Context, p *page) ([]block, error) {
	if p.blocks != nil {
		return p.blocks, nil
	}
	if err := x.lock(ctx); err != nil {
		return nil, err
	}
	defer func() { <-x.turn }()
	for _, path := range x.paths(p.From) {
		h, blocks, err := readPage(path, func(*heading) bool { return true })
		if err == nil && h.Extent == p.Extent && h.End.Last == p.last {
			return blocks, nil
		}
	}
	w := walk{open: page{Extent: emptyAt(x.origin.next())}, end: x.origin}
	if _, err := x.advance(ctx, &w, p.From); err != nil {
		return nil, err
	}
	if _, err := x.build(ctx, &w, p.To); err != nil {
		return nil, err
	}
	if w.open.Extent != p.Extent {
		return nil, fmt.Errorf("%s has changed since the search began: search again, and run fixvenue audit verify", x.stream)
	}
	_ = w.open.save(x.path(p.From), &w.end) // it only saves time
	return w.open.blocks, nil
}
