// Package archive is the format of sealed days: one file each, written once, signed, and linked to the one before.
// Its promise: no byte is given out that the file's manifest does not vouch for.
//
//	file:  blocks and tables, manifest (JSON), signature (64 bytes), size of the manifest (u32, little-endian), magic
package archive

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"fixvenue/sequencer"
)

const (
	format      = 1
	magic       = "fixvenue archive"
	suffix      = ".fixarchive"
	trailerSize = ed25519.SignatureSize + 4 + len(magic)
	// maxPart bounds what is read into memory on a manifest's word.
	maxPart = 64 << 20
)

// Manifest says what a file holds.
type Manifest struct {
	Format   int               `json:"format"`
	Venue    string            `json:"venue"`
	Serial   int               `json:"serial"`   // from one
	Day      string            `json:"day"`      // UTC
	Previous string            `json:"previous"` // the SHA-256 of the manifest before
	Sealed   time.Time         `json:"sealed"`
	Key      ed25519.PublicKey `json:"key"`
	Shards   int               `json:"shards"`
	Messages int64             `json:"messages"`
	Text     int64             `json:"text"`   // bytes of FIX
	Digest   string            `json:"digest"` // of the journal, to the end of this file
	Streams  []Stretch         `json:"streams"`
	Start    part              `json:"start"` // a State
	End      part              `json:"end"`
	Size     int64             `json:"size"` // of all that comes before the manifest
}

// Stretch is a stream's offsets [From, To) in one file. Of the snapshots, only one is kept.
type Stretch struct {
	Topic sequencer.Topic  `json:"topic"`
	Shard int              `json:"shard"`
	From  sequencer.Offset `json:"from"`
	To    sequencer.Offset `json:"to"`
	Table part             `json:"table"` // its blocks
}

// Stream names the stretch's stream.
func (s *Stretch) Stream() sequencer.Stream { return sequencer.Stream{Topic: s.Topic, Shard: s.Shard} }

// State is where the readers stand between two files.
type State struct {
	sequencer.Position
	Commands []sequencer.CommandReader // by shard
}

// part is some bytes of a file. All but blocks are JSON, compressed with zstd.
type part struct {
	At     int64  `json:"at"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

// block is a row of a stream's table.
type block struct {
	Part  part             `json:"part"`
	To    sequencer.Offset `json:"to"`    // after its last record
	Bytes int              `json:"bytes"` // of its records
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Name is what the manifest's file is called.
func (m *Manifest) Name() string { return fmt.Sprintf("%06d-%s%s", m.Serial, m.Day, suffix) }

func (m *Manifest) stretch(stream sequencer.Stream) *Stretch {
	if i := slices.IndexFunc(m.Streams, func(s Stretch) bool { return s.Stream() == stream }); i >= 0 {
		return &m.Streams[i]
	}
	return &Stretch{} // the shard was added later
}

// DamageError says that a file is not as it was sealed, or that the live log is not what was sealed.
type DamageError struct {
	File, Reason string
	lost         bool
}

func (e *DamageError) Error() string { return e.File + ": " + e.Reason }

// Lost reports whether something is gone, and not merely different.
func (e *DamageError) Lost() bool { return e.lost }
