package store

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
)

// page is a run of blocks, and a file of the index. The file has two parts, its heading and its blocks, so that a
// search by time reads only the first. A part is: size u64, hash u64, gob.
type page struct {
	Extent
	last   uint64  // the hash of its last record
	blocks []block // nil if they are only on disk
}

type heading struct {
	Extent Extent
	Blocks int
	End    place
}

var errUntrusted = errors.New("the index is damaged, or is of another log")

func (p *page) add(b block, end *place) {
	p.blocks, p.last = append(p.blocks, b), end.Last
	p.To, p.Earliest, p.Latest = b.To, min(p.Earliest, b.Earliest), max(p.Latest, b.Latest)
}

// save needs no sync: a file that a crash spoils fails its hashes, and is made again.
func (p *page) save(path string, end *place) error {
	if path == "" {
		return os.ErrNotExist
	}
	file, err := p.encode(end)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "unfinished")
	if err != nil {
		return err
	}
	_, err = file.WriteTo(f)
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error says more
	}
	return err
}

func (p *page) encode(end *place) (*bytes.Buffer, error) {
	file := new(bytes.Buffer)
	return file, errors.Join(writePart(file, heading{p.Extent, len(p.blocks), *end}), writePart(file, p.blocks))
}

func writePart[T heading | []block](file *bytes.Buffer, value T) error {
	var part bytes.Buffer
	err := gob.NewEncoder(&part).Encode(value)
	file.Write(le.AppendUint64(le.AppendUint64(nil, uint64(part.Len())), xxhash.Sum64(part.Bytes())))
	file.Write(part.Bytes())
	return err
}

// readPage reads a heading, and the blocks too if wanted says so.
func readPage(path string, wanted func(*heading) bool) (heading, []block, error) {
	f, err := os.Open(path)
	if err != nil {
		return heading{}, nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	return decodePage(f, wanted)
}

func decodePage(r io.Reader, wanted func(*heading) bool) (h heading, blocks []block, err error) {
	if err = readPart(r, &h); err == nil && wanted(&h) {
		if err = readPart(r, &blocks); err == nil && (len(blocks) != h.Blocks || len(blocks) == 0 || blocks[len(blocks)-1].To != h.Extent.To) {
			err = errUntrusted
		}
	}
	return h, blocks, err
}

func readPart[T heading | []block](r io.Reader, value *T) error {
	const maxPart = 64 << 20
	var header [16]byte
	if _, err := io.ReadFull(r, header[:]); err != nil || le.Uint64(header[:]) > maxPart {
		return errUntrusted
	}
	var part bytes.Buffer // it grows with what is there, whatever the size says
	if _, err := io.CopyN(&part, r, int64(le.Uint64(header[:]))); err != nil || xxhash.Sum64(part.Bytes()) != le.Uint64(header[8:]) {
		return errUntrusted
	}
	return gob.NewDecoder(&part).Decode(value)
}
