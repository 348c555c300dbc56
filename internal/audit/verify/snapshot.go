package verify

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"hash/maphash"
	"io"
	"slices"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// snapshot is a saved book. A restart and `audit book` both start from one, so it must be what the commands make.
type snapshot struct {
	spot
	next sequencer.Offset // in the commands
	hash uint64
}

// snapshotFormat is how this release begins a book: a line, and a byte for the version.
func snapshotFormat() []byte {
	var empty bytes.Buffer
	_, _ = book.New(0).Freeze().WriteTo(&empty) // a buffer cannot fail
	return empty.Bytes()[:bytes.IndexByte(empty.Bytes(), '\n')+2]
}

// readSnapshots passes over those that are damaged or in another release's format, as everything that uses them does.
func (r *run) readSnapshots(ctx context.Context, s *shard) error {
	shelf, format := r.store.Shelf(sequencer.Snapshots, s.number), snapshotFormat()
	_, err := shelf.Find(ctx, func(saved *sequencer.Saved) (bool, error) {
		rest := bufio.NewReader(saved)
		readers, err := sequencer.ReadReaders(rest)
		if err != nil {
			return false, err
		}
		if start, _ := rest.Peek(len(format)); !bytes.Equal(start, format) {
			return false, nil
		}
		hash, err := hashState(&readers.Commands, rest)
		if err == nil {
			s.snapshots = append(s.snapshots, snapshot{spot{shelf.Stream, saved.First, readers.Commands.Clock}, readers.Commands.Next, hash})
		}
		return false, err
	})
	slices.SortFunc(s.snapshots, func(a, b snapshot) int { return cmp.Compare(a.next, b.next) })
	return err
}

func hashState(commands *sequencer.CommandReader, image io.WriterTo) (uint64, error) {
	var hash maphash.Hash
	hash.SetSeed(seed)
	err := json.NewEncoder(&hash).Encode(commands)
	if err == nil {
		_, err = image.WriteTo(&hash)
	}
	return hash.Sum64(), err
}

// checkSnapshots compares the book with those that were taken up to an offset of the commands.
func (p *replay) checkSnapshots(commands *sequencer.CommandReader, upTo sequencer.Offset) {
	for ; p.err == nil && !p.behind && len(p.snapshots) > 0 && p.snapshots[0].next <= upTo; p.snapshots = p.snapshots[1:] {
		var hash uint64
		if hash, p.err = hashState(commands, p.market.Freeze()); p.err == nil && hash != p.snapshots[0].hash {
			p.err = p.snapshots[0].fault(Mismatch, "the snapshot is not the book that commands 1 to %d make", commands.Seq)
		}
	}
}
