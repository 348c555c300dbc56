package store

import (
	"bufio"
	"context"
	"log/slog"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// Replica is a shard's book, and its place in the shard's streams.
type Replica struct {
	Market *book.Market
	sequencer.Readers
}

// Replica returns the book from the newest snapshot whose last command usable accepts, or else an empty one.
func (s *Store) Replica(ctx context.Context, shard int, usable func(seq book.SeqNum, clock book.Time) bool) (*Replica, error) {
	found := &Replica{Market: book.New(shard)}
	_, err := s.Shelf(sequencer.Snapshots, shard).Find(ctx, func(saved *sequencer.Saved) (bool, error) {
		r := bufio.NewReader(saved)
		readers, err := sequencer.ReadReaders(r)
		if err != nil || !usable(readers.Commands.Seq, readers.Commands.Clock) {
			return false, err
		}
		market, err := book.Restore(r)
		if err == nil {
			found = &Replica{market, readers}
		}
		return true, err
	})
	return found, err
}

// HoldsStates reports whether a stream is of saved states, which can be made again and need no archive.
func HoldsStates(stream sequencer.Stream) bool {
	return stream.Topic == sequencer.Snapshots || stream.Topic == sequencer.Checkpoints
}

// Shelf returns the saved states of a topic.
func (s *Store) Shelf(topic sequencer.Topic, shard int) sequencer.Shelf {
	return sequencer.Shelf{Log: s, Stream: sequencer.Stream{Topic: topic, Shard: shard}, Logger: slog.Default()}
}
