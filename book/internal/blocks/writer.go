// Package blocks frames a stream of records as checksummed blocks, so that it is written in bounded memory and
// no damaged byte is ever parsed. A block is a 4-byte length, whole records, and the 8-byte xxhash of every
// length and record so far, little-endian. An empty block ends the stream.
package blocks

import (
	"encoding/binary"
	"io"

	"github.com/cespare/xxhash/v2"
)

// Writer writes records field by field. It keeps its first error for Close.
type Writer struct {
	w       io.Writer
	block   []byte
	digest  *xxhash.Digest
	written int64
	err     error
}

const (
	lengthSize = 4
	sumSize    = 8
	blockSize  = 64 << 10 // a block ends with the first record that passes this
)

// NewWriter starts a stream.
func NewWriter(w io.Writer) *Writer {
	return &Writer{w: w, block: make([]byte, lengthSize, 2*blockSize), digest: xxhash.New()}
}

// Byte writes a one-byte field.
func (w *Writer) Byte(b byte) { w.block = append(w.block, b) }

// Bool writes a flag as one byte.
func (w *Writer) Bool(set bool) {
	var b byte
	if set {
		b = 1
	}
	w.Byte(b)
}

// Uint writes a number, shorter the smaller it is.
func (w *Writer) Uint(v uint64) { w.block = binary.AppendUvarint(w.block, v) }

// Bytes writes a string with its length.
func (w *Writer) Bytes(b []byte) {
	w.Uint(uint64(len(b)))
	w.block = append(w.block, b...)
}

// EndRecord marks a place where a block may end.
func (w *Writer) EndRecord() {
	if len(w.block) >= blockSize {
		w.flush()
	}
}

// Close ends the stream, and returns how many bytes were written.
func (w *Writer) Close() (int64, error) {
	if len(w.block) > lengthSize {
		w.flush()
	}
	w.flush()
	return w.written, w.err
}

// Sum is the hash of the whole stream, once it is closed.
func (w *Writer) Sum() uint64 { return w.digest.Sum64() }

func (w *Writer) flush() {
	if w.err == nil {
		binary.LittleEndian.PutUint32(w.block, uint32(len(w.block)-lengthSize))
		_, _ = w.digest.Write(w.block) // a hash cannot fail
		var n int
		n, w.err = w.w.Write(binary.LittleEndian.AppendUint64(w.block, w.Sum()))
		w.written += int64(n)
	}
	w.block = w.block[:lengthSize]
}
