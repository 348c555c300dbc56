package disklog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// Reader is a sequencer.Log over a directory that another process may be writing. It takes no lock, repairs
// nothing, and sees whole commits only.
type Reader struct {
	dir directory

	mu     sync.Mutex
	sealed []sealed
	tail   *scanner // with no data between calls
	damage error    // in the tail, which is readable up to it
	failed error    // a refresh that stopped half way
	synced bool     // the tail has not grown since the last Flush
}

var _ sequencer.Log = (*Reader)(nil)

// ErrReadOnly is what a Reader's Append returns.
var ErrReadOnly = errors.New("the log is open for reading only")

// pollEvery is how often a Read at the end of a stream looks for more.
const pollEvery = 50 * time.Millisecond

// OpenReader opens the log in a directory. If there is none, its error wraps fs.ErrNotExist.
func OpenReader(path string) (*Reader, error) {
	r := &Reader{dir: directory{path: path, disk: realDisk, sources: newSources()}}
	if err := r.load(); err != nil {
		return nil, fmt.Errorf("open the log in %s: %w", path, errors.Join(err, r.Close()))
	}
	return r, nil
}

func (r *Reader) load() error {
	numbers, err := r.dir.list()
	if err != nil {
		return err
	}
	if len(numbers) == 0 {
		return fs.ErrNotExist
	}
	last := numbers[len(numbers)-1]
	if err := r.loadTail(last); err != nil {
		return err
	}
	if r.sealed, err = loadHistory(r.dir, numbers[:len(numbers)-1], &r.tail.preamble); err != nil {
		return err
	}
	// An index is written after the next segment is made, so they are looked for in the other order.
	if exists(r.dir.indexPath(last)) && !exists(r.dir.segmentPath(last+1)) {
		r.damage = &DamageError{File: r.dir.segmentPath(last + 1), Reason: reasonMissing}
	}
	return nil
}

// refresh takes in the commits and segments that have been added. The caller holds mu.
func (r *Reader) refresh() error {
	for r.damage == nil {
		if !exists(r.dir.segmentPath(r.tail.Number + 1)) {
			if !exists(r.dir.segmentPath(r.tail.Number)) {
				return r.load() // a prune has overtaken this reader
			}
			return r.extend()
		}
		s, err := loadSealed(r.dir, r.tail.Number, len(r.tail.Streams))
		if err == nil {
			err = r.loadTail(r.tail.Number + 1)
		}
		if err != nil {
			return r.load()
		}
		r.sealed = append(r.sealed, s)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Damage says why the log cannot be read past what End reports, if it cannot.
func (r *Reader) Damage() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.damage
}

// Streams lists the log's streams.
func (r *Reader) Streams() (streams []sequencer.Stream) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.tail.Streams {
		streams = append(streams, s.name())
	}
	return streams
}

// view looks for new commits unless the stream already reaches past an offset.
func (r *Reader) view(name sequencer.Stream, past sequencer.Offset) (v view, end sequencer.Offset, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := slices.IndexFunc(r.tail.Streams, func(s streamStart) bool { return s.name() == name })
	if id < 0 {
		return v, 0, fmt.Errorf("the log has no stream %s", name)
	}
	if r.tail.Streams[id].First+sequencer.Offset(len(r.tail.places[id])) <= past && r.failed == nil {
		r.failed = r.refresh()
	}
	v = r.tail.view(r.dir, streamID(id), r.sealed)
	return v, v.first + sequencer.Offset(len(v.places)), r.failed
}

// Read polls while there is no record.
func (r *Reader) Read(ctx context.Context, name sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	for ctx.Err() == nil {
		switch v, end, err := r.view(name, from); {
		case err != nil:
			return nil, err
		case from < 0 || from > end:
			return nil, outside(name, from, end)
		case from < end:
			return v.read(from, limit)
		case r.Damage() != nil:
			return nil, r.Damage()
		}
		_ = wake.Sleep(ctx, pollEvery)
	}
	return nil, ctx.Err()
}

// End returns the offset after the stream's last committed record.
func (r *Reader) End(_ context.Context, name sequencer.Stream) (sequencer.Offset, error) {
	_, end, err := r.view(name, sequencer.Forever)
	return end, err
}

// Flush waits for the disk, since the last commit can be read before the writer's own sync has returned.
func (r *Reader) Flush(context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.synced {
		return nil
	}
	segment, err := r.dir.sources.open(r.tail.file, 0)
	if err != nil {
		return err
	}
	defer segment.release()
	// A read-only medium has nothing to sync, and may say so.
	if err := r.dir.disk.sync(segment.file); err != nil && !errors.Is(err, syscall.EROFS) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	r.synced = true
	return nil
}

// Append always fails.
func (*Reader) Append(context.Context, sequencer.Stream, []byte) (sequencer.Offset, error) {
	return 0, ErrReadOnly
}

// Close closes the files.
func (r *Reader) Close() error {
	r.dir.sources.close()
	return nil
}
