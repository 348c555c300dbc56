package disklog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// disk is the calls that durability rests on, which tests make fail.
type disk struct {
	allocate func(f *os.File, size int64) error
	write    func(f *os.File, data []byte, position int64) (int, error)
	sync     func(f *os.File) error
	direct   func(f *os.File, on bool)
	block    int // what a direct write is aligned to
}

// realDisk allocates a segment whole, so that a commit changes no file size and fdatasync has less to write.
var realDisk = disk{
	allocate: func(f *os.File, size int64) error { return fileutil.Preallocate(f, size, true) },
	write:    (*os.File).WriteAt,
	sync:     fileutil.Fdatasync,
	direct:   setDirect,
	block:    os.Getpagesize(),
}

// file is an open file whose writes go through a disk.
type file struct {
	*os.File
	disk disk
}

func (f file) WriteAt(data []byte, position int64) (int, error) {
	n, err := f.disk.write(f.File, data, position)
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err // the name is the temporary one that the file was created with
	}
	return n, err
}

func (f file) Sync() error {
	if err := f.disk.sync(f.File); err != nil {
		return fmt.Errorf("fdatasync: %w", err)
	}
	return nil
}
