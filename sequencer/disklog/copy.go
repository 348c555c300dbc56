package disklog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// CopyTo makes a new directory with the log as this reader has last seen it: what a crash at that moment would have
// left. A plain copy of a log that is being written can have a hole, where the writer overtook it.
func (r *Reader) CopyTo(path string) error {
	r.mu.Lock()
	last, used, size, damage := r.tail.Number, r.tail.used, r.tail.Size, r.damage
	r.mu.Unlock()
	numbers, err := r.dir.list()
	if err = errors.Join(damage, err, os.Mkdir(path, 0o700)); err != nil {
		return err
	}
	target := directory{path: path, disk: realDisk, scratch: unfinished}
	// The tail goes first, so that a long copy cannot find it pruned.
	err = target.copyIn(r.dir.segmentPath(last), func(to file, from io.Reader) error {
		_, err := io.CopyN(to.File, from, int64(used))
		return errors.Join(err, to.disk.allocate(to.File, int64(size)))
	})
	var whole []string
	for _, n := range numbers {
		if n < last {
			whole = append(whole, r.dir.segmentPath(n))
			if index := r.dir.indexPath(n); exists(index) {
				whole = append(whole, index)
			}
		}
	}
	if cut := filepath.Join(r.dir.path, cutFile); exists(cut) {
		whole = append(whole, cut)
	}
	for i := 0; i < len(whole) && err == nil; i++ {
		err = target.copyIn(whole[i], func(to file, from io.Reader) error {
			_, err := io.Copy(to.File, from)
			return err
		})
	}
	return err
}

func (d directory) copyIn(source string, fill func(to file, from io.Reader) error) error {
	from, err := os.Open(source)
	if err != nil {
		return fmt.Errorf("copying the log: %w", err)
	}
	defer func() { _ = from.Close() }()
	to, err := d.create(filepath.Join(d.path, filepath.Base(source)), func(f file) error { return errors.Join(fill(f, from), f.Sync()) })
	if err != nil {
		return err
	}
	return to.Close()
}

// Rename gives a directory its lasting name, once all that is in it is durable.
func Rename(from, to string) error {
	err := filepath.WalkDir(from, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, syncDirectory(path)) })
	if err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncDirectory(filepath.Dir(to))
}
