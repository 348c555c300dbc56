package sequencer

import (
	"errors"
	"io"

	"github.com/cespare/xxhash/v2"

	"fixvenue/spec/record"
)

// Saved reads one state from a Shelf, a piece at a time. It gives out no byte that its hash does not vouch for.
type Saved struct {
	First, Last Offset // of its pieces, between which there may be those of other states

	read   func(Offset) (Record, error)
	writer record.Writer
	sum    uint64 // of all of it
	next   Offset
	pieces uint64
	hash   *xxhash.Digest
	unread []byte
}

var errHash = errors.New("its hash does not match")

func (s *Saved) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if err := s.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *Saved) advance() error {
	if s.next >= s.Last {
		if s.hash.Sum64() != s.sum {
			return errHash
		}
		return io.EOF
	}
	rec, err := s.read(s.next)
	if err != nil {
		return err
	}
	s.next = rec.Offset + 1
	// A piece that cannot be decoded shows in the hash, if it was one of ours.
	if writer, chunk, err := decodeChunk(rec); err == nil && writer == s.writer && chunk.Index == s.pieces && !chunk.Last {
		if _, _ = s.hash.Write(chunk.Data); s.hash.Sum64() != chunk.Hash {
			return errHash
		}
		s.unread = chunk.Data
		s.pieces++
	}
	return nil
}
