package disklog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// directory is the log's files, locked against other writers.
type directory struct {
	path    string
	disk    disk
	lock    *flock.Flock // nil for a Reader, which writes nothing
	sources *sources
	scratch string // what a file is called until it is whole
}

const (
	segmentSuffix = ".wal"
	indexSuffix   = ".idx"
	unfinished    = "unfinished.tmp"
)

func openDirectory(path string, disk disk) (directory, error) {
	if err := MakeDirectory(path); err != nil {
		return directory{}, err
	}
	lock := flock.New(filepath.Join(path, "lock"), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another process has it open")
	}
	return directory{path: path, disk: disk, lock: lock, sources: newSources(), scratch: unfinished}, err
}

func (d directory) close() error {
	d.sources.close()
	return d.lock.Unlock()
}

// MakeDirectory is os.MkdirAll with durable names: the loss of one would take the whole log with it.
func MakeDirectory(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(filepath.Clean(path))
	if err := MakeDirectory(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return syncDirectory(parent)
}

func syncDirectory(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(fileutil.Fsync(dir), dir.Close())
}

func (d directory) segmentPath(n segmentNumber) string { return d.numbered(n, segmentSuffix) }
func (d directory) indexPath(n segmentNumber) string   { return d.numbered(n, indexSuffix) }

func (d directory) numbered(n segmentNumber, suffix string) string {
	return filepath.Join(d.path, fmt.Sprintf("%010d%s", n, suffix))
}

// list returns, in order, the numbers that have a segment or an index.
func (d directory) list() ([]segmentNumber, error) {
	entries, err := os.ReadDir(d.path)
	var numbers []segmentNumber
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		n, err := strconv.ParseUint(strings.TrimSuffix(entry.Name(), suffix), 10, 63)
		if err == nil && n > 0 && (suffix == segmentSuffix || suffix == indexSuffix) {
			numbers = append(numbers, segmentNumber(n))
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), err
}

// create gives a file its name only after fill has written and synced it, so a crash leaves all of it or none.
func (d directory) create(path string, fill func(file) error) (file, error) {
	temporary := filepath.Join(d.path, d.scratch)
	opened, err := os.OpenFile(temporary, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return file{}, err
	}
	f := file{opened, d.disk}
	if err = fill(f); err == nil {
		err = os.Rename(temporary, path)
	}
	if err == nil {
		err = syncDirectory(d.path)
	}
	if err != nil {
		_, _ = f.Close(), os.Remove(temporary) // the first error says more
		return file{}, fmt.Errorf("create %s: %w", path, err)
	}
	return f, nil
}

// write makes a small file, whole or not at all.
func (d directory) write(path string, data []byte) error {
	f, err := d.create(path, func(f file) error {
		if _, err := f.WriteAt(data, 0); err != nil {
			return err
		}
		return f.Sync()
	})
	if err != nil {
		return err
	}
	return f.Close()
}

func (d directory) scan(n segmentNumber) (*scanner, error) {
	path := d.segmentPath(n)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, missingAsDamage(err, path, 0)
	}
	return scan(path, n, data)
}

func missingAsDamage(err error, path string, position int) error {
	if errors.Is(err, fs.ErrNotExist) {
		return &DamageError{File: path, Byte: position, Reason: reasonMissing}
	}
	return err
}
