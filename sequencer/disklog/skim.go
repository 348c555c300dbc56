package disklog

import (
	"errors"
	"io"
)

// window is how much of the tail a Reader holds at a time, unless a commit is larger.
const window = 1 << 20

// loadTail reads a segment whole only if something is odd about it. Damage is then told from a commit that was
// being written as it was read by its staying where it is.
func (r *Reader) loadTail(number segmentNumber) error {
	if r.damage = nil; r.skim(number) {
		return nil
	}
	for before := -1; ; {
		tail, err := r.dir.scan(number)
		if tail == nil {
			return err
		}
		if tail.data = nil; err == nil || tail.used == before {
			r.tail, r.damage, r.synced = tail, err, false
			return nil
		}
		before = tail.used
	}
}

// skim reports whether a segment is whole commits, and then zeros or a writer at work.
func (r *Reader) skim(number segmentNumber) bool {
	t := &scanner{file: r.dir.segmentPath(number)}
	segment, err := r.dir.sources.open(t.file, 0)
	if err != nil {
		return false
	}
	defer segment.release()
	info, err := segment.file.Stat()
	if err != nil {
		return false
	}
	if t.data, err = segment.read(0, int(min(info.Size(), window))); err != nil || t.readPreamble(number, int(info.Size())) != nil {
		return false
	}
	buffer := t.data
	if r.tail, r.synced = t, false; r.extend() != nil {
		return false
	}
	for at, used := t.used, t.used; at < t.Size; at += len(buffer) {
		n, err := segment.file.ReadAt(buffer, int64(at))
		if err != nil && !errors.Is(err, io.EOF) {
			return false
		}
		if nonZeroLength(buffer[:n]) > 0 {
			return r.extend() == nil && t.used > used
		}
	}
	return true
}

// extend reads the tail's new commits, through a window that widens until one fits.
func (r *Reader) extend() error {
	t := r.tail
	segment, err := r.dir.sources.open(t.file, t.used)
	if err != nil {
		return err
	}
	defer segment.release()
	defer func() { t.data = nil }()
	for size := 4 << 10; ; {
		t.base = t.used
		if t.data, err = segment.read(t.base, min(size, t.Size-t.base)); err != nil {
			return err
		}
		for t.readCommit() == nil {
			r.synced = false
		}
		stuck := t.used == t.base
		if stuck && !t.markedAt(t.used) || t.base+len(t.data) == t.Size {
			return nil
		}
		if stuck || size < window {
			size *= 4
		}
	}
}
