package store

import (
	"context"

	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

// Append always fails.
func (*Store) Append(context.Context, sequencer.Stream, []byte) (sequencer.Offset, error) {
	return 0, disklog.ErrReadOnly
}

// Read reads from the live log.
func (s *Store) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	return s.live.Read(ctx, stream, from, limit)
}

// End returns the offset after a stream's last record, once that record is sure to outlive a crash.
func (s *Store) End(ctx context.Context, stream sequencer.Stream) (sequencer.Offset, error) {
	end, err := s.live.End(ctx, stream)
	if err != nil {
		return 0, err
	}
	return end, s.live.Flush(ctx)
}

// Flush returns once everything read so far is durable.
func (s *Store) Flush(ctx context.Context) error { return s.live.Flush(ctx) }

// Origin returns where the history can first be read.
func (s *Store) Origin(context.Context) (*sequencer.Position, error) {
	return &sequencer.Position{}, nil
}

// Live returns the live log, or nil for an archive alone.
func (s *Store) Live() sequencer.Log { return s.live }
