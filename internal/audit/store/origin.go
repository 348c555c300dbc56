package store

import (
	"context"
	"errors"

	"fixvenue/sequencer"
	"fixvenue/session"
)

// Origin returns where the history can first be read without a gap: its very start, the start of the archive at
// hand, or else the oldest checkpoint that the live log can go on from. The caller must not change it.
func (s *Store) Origin(ctx context.Context) (*sequencer.Position, error) {
	firsts, archived, whole := map[sequencer.Stream]sequencer.Offset{}, true, s.live != nil
	for _, stream := range sequencer.Streams(s.shards) {
		if s.live == nil || HoldsStates(stream) {
			continue
		}
		first, err := sequencer.First(ctx, s.live, stream)
		if err != nil {
			return nil, err
		}
		if firsts[stream] = first; first == 0 {
			continue
		}
		a, err := s.archiveTo(ctx, stream, first)
		if err != nil {
			return nil, err
		}
		_, to := a.Span(stream)
		whole, archived = false, archived && to >= first
	}
	switch {
	case whole:
		return &sequencer.Position{}, nil
	case archived:
		start, err := s.sealed.Load().Files[0].StartState()
		return &start.Position, err
	}
	return s.oldestCheckpoint(ctx, firsts)
}

func (s *Store) oldestCheckpoint(ctx context.Context, firsts map[sequencer.Stream]sequencer.Offset) (*sequencer.Position, error) {
	usable := func(p *sequencer.Position) bool {
		ok := p != nil && p.Journal.Next >= firsts[Journal]
		for shard := 0; ok && shard < s.shards; shard++ {
			ok = p.EventsOf(shard).Next >= firsts[sequencer.Stream{Topic: sequencer.Events, Shard: shard}]
		}
		return ok
	}
	oldest := s.checkpoint.Load()
	if usable(oldest) {
		return oldest, nil
	}
	_, err := s.Shelf(sequencer.Checkpoints, 0).Find(ctx, func(saved *sequencer.Saved) (bool, error) {
		p, err := session.ReadPosition(saved)
		if usable(p) {
			oldest = p
		}
		return false, err
	})
	if err == nil && !usable(oldest) {
		err = errors.New("the live log has lost its start, and has no checkpoint to read on from: give the archive's directory with --archive")
	}
	s.checkpoint.Store(oldest)
	return oldest, err
}
