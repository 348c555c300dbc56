package disklog

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"fixvenue/sequencer"
)

// limits bound the log's memory and its start-up time, in bytes.
type limits struct {
	segment int   // Open verifies one whole segment
	backlog int64 // unflushed records
	cache   int64 // flushed records that stay in memory
}

var defaultLimits = limits{segment: 64 << 20, backlog: 16 << 20, cache: 32 << 20}

// Open opens the log in a directory, or creates it, and repairs a torn tail. The streams must include every
// one that the log already has. Only one Log at a time can have a directory open.
func Open(dir string, streams []sequencer.Stream) (*Log, error) {
	return open(dir, streams, defaultLimits, realDisk)
}

func open(path string, streams []sequencer.Stream, limits limits, disk disk) (*Log, error) {
	dir, err := openDirectory(path, disk)
	if err != nil {
		return nil, fmt.Errorf("open the log in %s: %w", path, err)
	}
	l := &Log{dir: dir, limits: limits, streams: map[sequencer.Stream]*stream{}, done: make(chan struct{})}
	if err := l.load(streams); err != nil {
		if l.tail != nil {
			_ = l.tail.close() // the first error says more
		}
		return nil, fmt.Errorf("open the log in %s: %w", path, errors.Join(err, dir.close()))
	}
	for id, s := range l.tail.ends() {
		l.streams[s.name()] = &stream{id: streamID(id), first: s.First}
	}
	l.close = sync.OnceValue(l.shutDown)
	l.flusher = time.AfterFunc(time.Hour, l.flushUnasked)
	l.flusher.Stop()
	return l, nil
}

func (l *Log) load(wanted []sequencer.Stream) error {
	numbers, err := l.dir.list()
	if err != nil {
		return err
	}
	if len(numbers) == 0 {
		if cut, err := l.dir.pruned(); err != nil || cut.Kept > 1 {
			return cmp.Or(err, error(&DamageError{File: l.dir.segmentPath(cut.Kept), Reason: reasonMissing}))
		}
		l.tail, err = createTail(l.dir, 1, l.limits.segment, withStreams(nil, wanted))
		return err
	}
	last := numbers[len(numbers)-1]
	if _, err := os.Stat(l.dir.indexPath(last)); err == nil {
		return &DamageError{File: l.dir.segmentPath(last + 1), Reason: reasonMissing}
	}
	if l.tail, err = recoverTail(l.dir, last); err != nil {
		return err
	}
	// The last run may have died between naming the tail and making the name durable.
	if err := syncDirectory(l.dir.path); err != nil {
		return err
	}
	for _, s := range l.tail.Streams {
		if !slices.Contains(wanted, s.name()) {
			return fmt.Errorf("it has a stream %s that the configuration lacks: shards can be added, but never removed", s.name())
		}
	}
	if l.sealed, err = loadHistory(l.dir, numbers[:len(numbers)-1], &l.tail.preamble); err != nil {
		return err
	}
	if streams := withStreams(l.tail.ends(), wanted); len(streams) > len(l.tail.Streams) {
		return l.rotate(streams)
	}
	return nil
}

func withStreams(have []streamStart, wanted []sequencer.Stream) []streamStart {
	for _, name := range wanted {
		if !slices.ContainsFunc(have, func(s streamStart) bool { return s.name() == name }) {
			have = append(have, streamStart{Topic: name.Topic, Shard: name.Shard})
		}
	}
	return have
}
