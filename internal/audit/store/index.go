package store

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"fixvenue/sequencer"
)

// indexVersion changes with what a block holds, or with how its keys are made.
const indexVersion = 1

// The same records always make the same blocks and pages, so processes can share an index without a lock.
// Tests make these small.
var (
	blockBytes = 512 << 10
	pageBlocks = 128
)

// index is the blocks of one stream. Its memory is the last page, and a few bytes for each of the others.
type index struct {
	store  *Store
	stream sequencer.Stream
	turn   chan struct{} // held to read or move what follows
	dir    string        // empty if there is nowhere to keep it
	origin place
	walk
}

// walk is an index, as far as it has been loaded or built.
type walk struct {
	full []page
	open page
	end  place // of the open page
}

// survey is every block of a stream at one moment.
type survey struct {
	pages  []page
	pruned bool      // there was history before them
	tail   *sketcher // at their end
}

func (s *Store) index(stream sequencer.Stream) *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexes[stream] == nil {
		s.indexes[stream] = &index{store: s, stream: stream, turn: make(chan struct{}, 1)}
	}
	return s.indexes[stream]
}

// Index brings the index up to date, so that the next search need not.
func (s *Store) Index(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, stream := range sequencer.Streams(s.shards) {
		if stream == Journal || stream.Topic == sequencer.Events {
			group.Go(func() error {
				_, err := s.index(stream).survey(ctx)
				return err
			})
		}
	}
	return group.Wait()
}

func (x *index) lock(ctx context.Context) error {
	select {
	case x.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// survey brings the index up to the end of its stream.
func (x *index) survey(ctx context.Context) (*survey, error) {
	if err := x.lock(ctx); err != nil {
		return nil, err
	}
	defer func() { <-x.turn }()
	end, err := x.store.End(ctx, x.stream)
	if err == nil {
		err = x.start(ctx, end)
	}
	if err != nil {
		return nil, err
	}
	tail, err := x.advance(ctx, &x.walk, end)
	if err != nil {
		return nil, err
	}
	last := x.open
	if last.blocks = slices.Clone(last.blocks); tail.bytes > 0 {
		last.add(tail.finish(), &tail.place)
	}
	pages := slices.Clone(x.full)
	if len(last.blocks) > 0 {
		pages = append(pages, last)
	}
	return &survey{pages: pages, pruned: x.origin.next() > 0, tail: tail}, nil
}

// start puts the index at the history's origin, unless it is there already. The directory is named for the first
// record, which has its writer's random name in it, so no two logs share one.
func (x *index) start(ctx context.Context, end sequencer.Offset) error {
	position, err := x.store.Origin(ctx)
	if err != nil {
		return err
	}
	origin := place{Events: position.EventsOf(x.stream.Shard)}
	if x.stream == Journal {
		origin = place{Journal: position.Journal.Clone()}
	}
	if origin.next() == x.origin.next() && x.end.next() > origin.next() {
		return nil
	}
	x.origin, x.walk, x.dir = origin, walk{open: page{Extent: emptyAt(origin.next())}, end: origin}, ""
	if origin.next() >= end || x.store.source.IndexDir == "" {
		return nil
	}
	first, err := sequencer.At(ctx, x.store, x.stream, origin.next())
	name := fmt.Sprintf("%s-%d-%016x-%d", x.stream.Topic, x.stream.Shard, xxhash.Sum64(first.Data), indexVersion)
	x.dir = filepath.Join(x.store.source.IndexDir, name)
	return err
}

func (x *index) path(from sequencer.Offset) string {
	if x.dir == "" {
		return ""
	}
	return filepath.Join(x.dir, fmt.Sprintf("%019d", from))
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

// load takes the next page from disk, if it is whole and of this log. It reports whether that was a full one.
func (x *index) load(ctx context.Context, w *walk, end sequencer.Offset) bool {
	h, blocks, err := readPage(x.path(w.open.From), func(h *heading) bool { return h.Blocks < pageBlocks })
	if err != nil || h.Extent.From != w.open.From || h.Extent.To > end || h.Blocks > pageBlocks {
		return false
	}
	if last, err := sequencer.At(ctx, x.store, x.stream, h.Extent.To-1); err != nil || xxhash.Sum64(last.Data) != h.End.Last {
		return false
	}
	w.open, w.end = page{h.Extent, h.End.Last, blocks}, h.End
	if blocks == nil {
		w.turnPage()
	}
	return blocks == nil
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
	h, blocks, err := readPage(x.path(p.From), func(*heading) bool { return true })
	if err == nil && h.Extent == p.Extent && h.End.Last == p.last {
		return blocks, nil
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
