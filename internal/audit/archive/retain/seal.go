// Package retain moves history out of the live logs: it seals whole days into an archive, and prunes what is sealed.
// Its promise: nothing is pruned unless the archive has it, byte for byte, and the venue can do without it.
package retain

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/gofrs/flock"

	"fixvenue/book"
	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

// Sealing says what to seal, and how.
type Sealing struct {
	Key    ed25519.PrivateKey
	Now    time.Time
	Today  bool                // also seal the day that has not ended, as far as it has got
	Sealed func(*archive.File) // called for each new file
}

const (
	day = 24 * time.Hour
	// grace lets the last of a day's records arrive from a gateway whose clock is behind.
	grace = time.Minute
)

// Seal adds to the archive a file for each day that has ended since its last.
func Seal(ctx context.Context, source store.Source, how Sealing) error {
	dir := source.ArchiveDir()
	source.Archive = "" // it need not exist yet, and must not be made for a venue that does not
	s, err := openLive(ctx, source)
	if err != nil {
		return err
	}
	if err := errors.Join(s.Close(), disklog.MakeDirectory(dir)); err != nil {
		return err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); !locked {
		return errors.Join(err, fmt.Errorf("another process is adding to the archive in %s", dir))
	}
	defer func() { _ = lock.Unlock() }() // it goes with the process at the latest
	source.Archive = dir
	if s, err = openLive(ctx, source); err != nil {
		return err
	}
	z := &sealer{Sealing: how, store: s, dir: dir, venue: source.Config.CompID, ends: map[sequencer.Stream]sequencer.Offset{}}
	return errors.Join(z.run(ctx), s.Close())
}

func openLive(ctx context.Context, source store.Source) (*store.Store, error) {
	s, err := store.Open(ctx, source)
	if err == nil && s.Live() == nil {
		return nil, errors.Join(errors.New("this needs the venue's live log: name the venue with --config or --data-dir"), s.Close())
	}
	return s, err
}

type sealer struct {
	Sealing
	store      *store.Store
	dir, venue string
	ends       map[sequencer.Stream]sequencer.Offset
	archive    *archive.Archive
	state      archive.State
}

func (z *sealer) run(ctx context.Context) (err error) {
	// Effects come before causes, so that every report sealed has its event, and every event its command.
	for _, stream := range z.streams() {
		if z.ends[stream], err = z.store.End(ctx, stream); err != nil {
			return err
		}
	}
	if err := z.resume(ctx); err != nil {
		return err
	}
	for {
		start, more, err := z.nextDay(ctx)
		if err != nil || !more {
			return err
		}
		until := book.Time(start.Add(day).UnixNano())
		if z.Now.Before(start.Add(day + grace)) {
			if !z.Today {
				return nil
			}
			until = math.MaxInt64
		}
		f, err := z.sealDay(ctx, start.Format(time.DateOnly), until)
		if err != nil {
			return fmt.Errorf("sealing %s: %w", start.Format(time.DateOnly), err)
		}
		z.archive.Files = append(z.archive.Files, f)
		z.Sealed(f)
	}
}

func (z *sealer) streams() []sequencer.Stream {
	streams := []sequencer.Stream{store.Journal}
	for shard := range z.store.Shards() {
		streams = append(streams, sequencer.Stream{Topic: sequencer.Events, Shard: shard}, sequencer.Stream{Topic: sequencer.Commands, Shard: shard})
	}
	return streams
}

func (z *sealer) resume(ctx context.Context) error {
	found, err := z.store.Archive(ctx)
	if err != nil {
		return err
	}
	if z.archive = (&archive.Archive{Files: found.Files}); found.Last() != nil {
		z.state, err = found.Last().EndState()
	}
	added := max(0, z.store.Shards()-len(z.state.Events))
	z.state.Events = append(z.state.Events, make([]sequencer.EventReader, added)...)
	z.state.Commands = append(z.state.Commands, make([]sequencer.CommandReader, added)...)
	return err
}

// nextDay returns the start of the day of the earliest record that is next in its stream.
func (z *sealer) nextDay(ctx context.Context) (start time.Time, more bool, _ error) {
	earliest := book.Time(z.Now.UnixNano())
	for _, stream := range z.streams() {
		_, from := z.archive.Span(stream)
		for rec, err := range sequencer.Scan(ctx, z.store.Live(), stream, from, z.ends[stream]) {
			if err != nil {
				return start, false, err
			}
			more = true
			if t := timeOf(stream.Topic, rec, 0); t != 0 {
				earliest = min(earliest, t)
				break
			}
		}
	}
	start = time.Unix(0, int64(earliest)).UTC().Truncate(day)
	if last := z.archive.Last(); last != nil && start.Format(time.DateOnly) < last.Day {
		start, _ = time.Parse(time.DateOnly, last.Day) // a clock has gone back
	}
	return start, more, nil
}
