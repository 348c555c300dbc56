package archive

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/zstd"

	"fixvenue/internal/audit/archive/columns"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

// Writer makes the next file of an archive. That gets its name only once it is whole, checked and durable, so an
// interruption leaves the archive as it was. The caller keeps other writers out of the directory.
type Writer struct {
	Manifest

	file   *os.File
	out    *bufio.Writer
	packer columns.Packer
	zstd   *zstd.Encoder
}

const (
	unfinished = "unfinished.tmp"
	// blockBytes is a trade: a search unpacks whole blocks, and small ones compress worse.
	blockBytes = 1 << 20
)

// Create starts the file that follows previous, which may be nil.
func Create(dir string, previous *File, start *State) (*Writer, error) {
	w := &Writer{Manifest: Manifest{Format: format, Serial: 1}}
	if previous != nil {
		w.Serial, w.Previous = previous.Serial+1, previous.hash
	}
	path := filepath.Join(dir, unfinished)
	err := os.Remove(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		w.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	}
	if err == nil {
		w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
	}
	if err != nil {
		return nil, err
	}
	w.out = bufio.NewWriter(w.file)
	if w.Start, err = encode(w, *start); err != nil {
		w.Abandon()
	}
	return w, err
}

func (w *Writer) write(data []byte) (part, error) {
	p := part{At: w.Size, Size: len(data), SHA256: hashOf(data)}
	w.Size += int64(len(data))
	_, err := w.out.Write(data)
	return p, err
}

func encode[T State | []block](w *Writer, value T) (part, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return part{}, err
	}
	return w.write(w.zstd.EncodeAll(text, nil))
}

// Add stores the records that fill passes to add, which go on from where the previous file left the stream.
func (w *Writer) Add(stream sequencer.Stream, from sequencer.Offset, fill func(add func(sequencer.Record) error) error) error {
	var (
		blocks  []block
		records []sequencer.Record
		size    int
	)
	s := Stretch{Topic: stream.Topic, Shard: stream.Shard, From: from, To: from}
	flush := func() error {
		data, err := w.packer.Pack(stream.Topic, records)
		b := block{To: s.To, Bytes: size}
		if err == nil {
			b.Part, err = w.write(data)
		}
		blocks, records, size = append(blocks, b), records[:0], 0
		return err
	}
	err := fill(func(rec sequencer.Record) error {
		records, s.To = append(records, rec), rec.Offset+1
		if size += len(rec.Data); size >= blockBytes {
			return flush()
		}
		return nil
	})
	if err == nil && len(records) > 0 {
		err = flush()
	}
	if err == nil {
		s.Table, err = encode(w, blocks)
	}
	w.Streams = append(w.Streams, s)
	return err
}

// Seal signs the file, reads it back against the live log, and gives it its name.
func (w *Writer) Seal(ctx context.Context, end *State, key ed25519.PrivateKey, live sequencer.Log, progress func(bytes int)) (_ *File, err error) {
	if w.End, err = encode(w, *end); err != nil {
		return nil, err
	}
	w.Sealed, w.Key, w.Digest = time.Now().UTC(), key.Public().(ed25519.PublicKey), fmt.Sprintf("%d:%x", end.Chain.Seen, end.Chain.Link)
	text, err := json.MarshalIndent(w.Manifest, "", " ")
	if err != nil {
		return nil, err
	}
	trailer := append(binary.LittleEndian.AppendUint32(ed25519.Sign(key, text), uint32(len(text))), magic...)
	_, err = w.out.Write(append(text, trailer...))
	if err = errors.Join(err, w.out.Flush(), w.file.Sync(), w.file.Close()); err != nil {
		return nil, err
	}
	f, err := openFile(w.file.Name())
	if err == nil {
		err = f.Check(ctx, live, progress)
	}
	if err != nil {
		return nil, err
	}
	f.Path = filepath.Join(filepath.Dir(f.Path), f.Name())
	return f, publish(w.file.Name(), f.Path)
}

func publish(from, to string) error {
	if _, err := os.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, fmt.Errorf("%s: %w", to, fs.ErrExist))
	}
	return disklog.Rename(from, to)
}

// Abandon removes what has been written, unless it has been sealed.
func (w *Writer) Abandon() {
	_, _ = w.file.Close(), os.Remove(w.file.Name()) // either fails after a Seal, and the next Create tries again
}
