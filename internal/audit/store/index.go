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
	name   string        // of its directory
	origin place
	walk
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
func (s *Store) Index(ctx context.Context) error { return s.indexEach(ctx, 2) }

func (s *Store) indexEach(ctx context.Context, atOnce int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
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
	x.origin, x.walk, x.name = origin, walk{open: page{Extent: emptyAt(origin.next())}, end: origin}, ""
	if origin.next() >= end {
		return nil
	}
	first, err := sequencer.At(ctx, x.store, x.stream, origin.next())
	x.name = fmt.Sprintf("%s-%d-%016x-%d", x.stream.Topic, x.stream.Shard, xxhash.Sum64(first.Data), indexVersion)
	return err
}

// path is where a page is saved, or empty if there is nowhere.
func (x *index) path(from sequencer.Offset) string { return x.pathIn(x.store.source.IndexDir, from) }

// paths is where a page may be found.
func (x *index) paths(from sequencer.Offset) [2]string {
	return [...]string{x.path(from), x.pathIn(x.store.source.Borrow, from)}
}

func (x *index) pathIn(dir string, from sequencer.Offset) string {
	if dir == "" || x.name == "" {
		return ""
	}
	return filepath.Join(dir, x.name, fmt.Sprintf("%019d", from))
}
