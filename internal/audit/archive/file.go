package archive

import (
	"crypto/ed25519"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"

	"fixvenue/internal/audit/archive/columns"
	"fixvenue/sequencer"
)

// File is a sealed file whose manifest is signed by the key in it. Whether that key is to be trusted is for Trust.
type File struct {
	Manifest
	Path  string
	Bytes int64
	hash  string // of the manifest
}

var unzstd = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxPart)) })

func openFile(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Bytes: info.Size()}
	trailer, err := f.readAt(f.Bytes-int64(trailerSize), trailerSize)
	if err != nil {
		return nil, err
	}
	if string(trailer[trailerSize-len(magic):]) != magic {
		return nil, f.damage("it does not end as an archive does")
	}
	size := int(binary.LittleEndian.Uint32(trailer[ed25519.SignatureSize:]))
	at := f.Bytes - int64(trailerSize+size)
	text, err := f.readAt(at, size)
	if err != nil {
		return nil, err
	}
	switch {
	case json.Unmarshal(text, &f.Manifest) != nil, len(f.Key) != ed25519.PublicKeySize, !ed25519.Verify(f.Key, text, trailer[:ed25519.SignatureSize]):
		return nil, f.damage("its manifest does not match its signature")
	case f.Format != format:
		return nil, fmt.Errorf("%s has format %d, but this release reads only format %d", path, f.Format, format)
	case f.Size != at || f.Shards < 1 || f.Shards > len(f.Streams):
		return nil, f.damage("it is not the size that its manifest says")
	}
	f.hash = hashOf(text)
	return f, nil
}

func (f *File) damage(format string, args ...any) *DamageError {
	return &DamageError{File: f.Path, Reason: fmt.Sprintf(format, args...)}
}

func (f *File) readAt(at int64, size int) ([]byte, error) {
	if at < 0 || size < 0 || size > maxPart || at+int64(size) > f.Bytes {
		return nil, f.damage("it is cut short, or is no archive")
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if _, err = file.ReadAt(data, at); errors.Is(err, io.EOF) {
		err = f.damage("it is cut short")
	}
	return data, errors.Join(err, file.Close())
}

func (f *File) read(p part) ([]byte, error) {
	data, err := f.readAt(p.At, p.Size)
	if err == nil && hashOf(data) != p.SHA256 {
		err = f.damage("the %d bytes at byte %d are not those that were sealed", p.Size, p.At)
	}
	return data, err
}

func decode[T State | []block](f *File, p part) (value T, err error) {
	data, err := f.read(p)
	if err != nil {
		return value, err
	}
	z, err := unzstd()
	if err == nil {
		data, err = z.DecodeAll(data, nil)
	}
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return value, f.damage("the part at byte %d cannot be read: %v", p.At, err)
	}
	return value, nil
}

// StartState returns where the readers stood before the file's first records.
func (f *File) StartState() (State, error) { return decode[State](f, f.Start) }

// EndState returns where they stood after its last.
func (f *File) EndState() (State, error) { return decode[State](f, f.End) }

func (f *File) unpack(topic sequencer.Topic, b block) ([]sequencer.Record, error) {
	data, err := f.read(b.Part)
	if err != nil {
		return nil, err
	}
	records, err := columns.Unpack(topic, data, b.Bytes)
	if err != nil || len(records) == 0 || records[len(records)-1].Offset != b.To-1 {
		return nil, f.damage("the block at byte %d cannot be unpacked", b.Part.At)
	}
	return records, nil
}
