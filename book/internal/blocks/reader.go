package blocks

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"
)

// Reader reads what a Writer wrote. After its first error every field is zero and More is false.
type Reader struct {
	r      io.Reader
	block  bytes.Buffer // grows only as bytes arrive, so a damaged length cannot claim memory
	rest   []byte       // the block's unread records
	offset int64        // of the block in the stream
	digest *xxhash.Digest
	ended  bool
	err    error
}

var (
	errChecksum = errors.New("wrong checksum")
	errField    = errors.New("a field runs past the end of its block")
)

// NewReader starts on a stream. It reads nothing past the stream's end.
func NewReader(r io.Reader) *Reader { return &Reader{r: r, digest: xxhash.New()} }

// More reports whether another record follows.
func (r *Reader) More() bool {
	if len(r.rest) == 0 && !r.ended && r.err == nil {
		r.Fail(r.load())
	}
	return len(r.rest) > 0
}

// Byte reads a one-byte field.
func (r *Reader) Byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.Fail(errField)
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

// Bytes reads a string, which is valid until the next More.
func (r *Reader) Bytes() []byte { return r.take(r.Uint()) }

// Fail stops the reader with err, unless err is nil or the reader has already failed.
func (r *Reader) Fail(err error) {
	if err != nil && r.err == nil {
		r.rest, r.err = nil, fmt.Errorf("block at byte %d: %w", r.offset, err)
	}
}

// Err is the first error, with its place in the stream.
func (r *Reader) Err() error { return r.err }

func (r *Reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.Fail(errField)
		return nil
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

func (r *Reader) load() error {
	r.offset += int64(r.block.Len())
	r.block.Reset()
	if err := r.fill(lengthSize); err != nil {
		return err
	}
	length := int64(binary.LittleEndian.Uint32(r.block.Bytes()))
	if err := r.fill(length + sumSize); err != nil {
		return err
	}
	block, end := r.block.Bytes(), lengthSize+length
	_, _ = r.digest.Write(block[:end]) // a hash cannot fail
	if r.digest.Sum64() != binary.LittleEndian.Uint64(block[end:]) {
		return errChecksum
	}
	r.rest, r.ended = block[lengthSize:end], length == 0
	return nil
}

func (r *Reader) fill(n int64) error {
	_, err := io.CopyN(&r.block, r.r, n)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
