package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"fixvenue/config"
	"fixvenue/internal/audit/archive"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

// Live returns the live log, or nil for an archive alone.
func (s *Store) Live() sequencer.Log { return s.live }

// Config returns the venue's configuration, or nil if none was given.
func (s *Store) Config() *config.Venue { return s.source.Config }

// LastSealed names the file with which an archive that is read alone ends.
func (s *Store) LastSealed() string { return s.sealed.Load().Last().Name() }

// ArchiveDir is where the archive is, or would be.
func (s Source) ArchiveDir() string {
	if s.Archive == "" && s.Config != nil && s.Config.DataDir != "" {
		return filepath.Join(s.Config.DataDir, "archive")
	}
	return s.Archive
}

// Archive returns the archive as it is now, which has no files if there is none. It fails if that is not the
// live log's.
func (s *Store) Archive(ctx context.Context) (*archive.Archive, error) {
	a, err := archive.Open(s.source.ArchiveDir())
	if errors.Is(err, fs.ErrNotExist) && s.source.Archive == "" {
		a, err = &archive.Archive{}, nil
	}
	if err == nil && s.live != nil {
		err = s.checkJoin(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	s.sealed.Store(a)
	return a, nil
}

// checkJoin compares the journal's last archived record, which vouches for those before it, and is never pruned.
func (s *Store) checkJoin(ctx context.Context, a *archive.Archive) error {
	from, to := a.Span(Journal)
	end, err := s.live.End(ctx, Journal)
	if err != nil || from == to {
		return err
	}
	foreign := &archive.DamageError{File: a.Last().Path, Reason: "the live log does not have its last journal record: that has been cut or changed, or the archive is another venue's"}
	if end < to {
		return foreign
	}
	sealed, err := a.Read(Journal, to-1, 1)
	if err != nil {
		return err
	}
	live, err := sequencer.At(ctx, s.live, Journal, to-1)
	if _, pruned := errors.AsType[*sequencer.PrunedError](err); pruned {
		return nil // later files are missing, which a read of what they hold will say
	}
	if err == nil && !bytes.Equal(live.Data, sealed[0].Data) {
		return foreign
	}
	return err
}

// archiveTo returns the archive, opened again if it has fallen short of an offset since.
func (s *Store) archiveTo(ctx context.Context, stream sequencer.Stream, offset sequencer.Offset) (*archive.Archive, error) {
	if a := s.sealed.Load(); a != nil {
		if _, to := a.Span(stream); to >= offset || s.live == nil {
			return a, nil
		}
	}
	return s.Archive(ctx)
}

// Append always fails.
func (*Store) Append(context.Context, sequencer.Stream, []byte) (sequencer.Offset, error) {
	return 0, disklog.ErrReadOnly
}

// Read reads from the live log, and from the archive what has been pruned. An archive alone has no more to wait for.
func (s *Store) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	first := sequencer.Forever
	if s.live != nil {
		records, err := s.live.Read(ctx, stream, from, limit)
		pruned, ok := errors.AsType[*sequencer.PrunedError](err)
		if !ok {
			return records, err
		}
		first = pruned.First
	}
	needed := from + 1
	if HoldsStates(stream) {
		needed = 0 // few are archived
	}
	a, err := s.archiveTo(ctx, stream, needed)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	start, to := a.Span(stream)
	switch {
	case from >= start && from < to:
		return a.Read(stream, from, limit)
	case from < start:
		first = min(first, start)
	case s.live == nil:
		return nil, fmt.Errorf("the archive's %s ends at offset %d", stream, to)
	case needed == 0 && start < to:
		return s.live.Read(ctx, stream, first, limit)
	}
	return nil, fmt.Errorf("%w: give its directory with --archive", &sequencer.PrunedError{First: first})
}

// End returns the offset after a stream's last record, once that record is sure to outlive a crash.
func (s *Store) End(ctx context.Context, stream sequencer.Stream) (sequencer.Offset, error) {
	if s.live == nil {
		_, to := s.sealed.Load().Span(stream)
		return to, nil
	}
	end, err := s.live.End(ctx, stream)
	if err != nil {
		return 0, err
	}
	return end, s.live.Flush(ctx)
}

// Flush returns once everything read so far is durable.
func (s *Store) Flush(ctx context.Context) error {
	if s.live == nil {
		return nil
	}
	return s.live.Flush(ctx)
}
