package archive

import (
	"crypto/ed25519"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"fixvenue/sequencer"
)

// Archive is the files that a directory held when it was opened: an unbroken run, which need not start with the
// first. It is safe for concurrent use.
type Archive struct {
	Files []*File

	mu     sync.Mutex
	tables map[sequencer.Stream]table // the last used
	recent []unpacked                 // newest first
}

type table struct {
	file   *File
	blocks []block
}

type unpacked struct {
	file    *File
	at      int64
	records func() ([]sequencer.Record, error)
}

// keptBlocks is enough for three streams that are read side by side, each with a block in hand and one ahead.
const keptBlocks = 12

// Open reads a directory's manifests.
func Open(dir string) (*Archive, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("open the archive: %w", err)
	}
	a := &Archive{tables: map[sequencer.Stream]table{}}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			f, err := openFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			a.Files = append(a.Files, f)
		}
	}
	slices.SortStableFunc(a.Files, func(a, b *File) int { return a.Serial - b.Serial })
	for i := 1; i < len(a.Files); i++ {
		switch before, f := a.Files[i-1], a.Files[i]; {
		case f.Serial > before.Serial+1:
			return nil, &DamageError{File: dir, Reason: fmt.Sprintf("the file that comes after %s is missing", before.Name()), lost: true}
		case f.Previous != before.hash:
			return nil, f.damage("it was not sealed after %s: one of them has been replaced, or is of another archive", before.Path)
		}
	}
	return a, nil
}

// Last returns the newest file, or nil.
func (a *Archive) Last() *File {
	if len(a.Files) == 0 {
		return nil
	}
	return a.Files[len(a.Files)-1]
}

// Trust fails unless each file was signed with one of some keys.
func (a *Archive) Trust(keys []ed25519.PublicKey) error {
	for _, f := range a.Files {
		if !slices.ContainsFunc(keys, func(key ed25519.PublicKey) bool { return key.Equal(f.Key) }) {
			return f.damage("it is not signed with a trusted key")
		}
	}
	return nil
}

// Span returns the offsets [from, to) that the archive has of a stream.
func (a *Archive) Span(stream sequencer.Stream) (from, to sequencer.Offset) {
	if len(a.Files) == 0 {
		return 0, 0
	}
	return a.Files[0].stretch(stream).From, a.Last().stretch(stream).To
}

// Read is sequencer.Log's, for an offset within Span.
func (a *Archive) Read(stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	load, err := a.find(stream, from)
	if err != nil {
		return nil, err
	}
	records, err := load()
	if err != nil {
		return nil, err
	}
	records = records[sort.Search(len(records), func(i int) bool { return records[i].Offset >= from }):]
	return slices.Clip(sequencer.UpTo(limit, records, func(r sequencer.Record) int { return len(r.Data) })), nil
}

// find returns what unpacks the first block that reaches past an offset.
func (a *Archive) find(stream sequencer.Stream, from sequencer.Offset) (func() ([]sequencer.Record, error), error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := sort.Search(len(a.Files), func(i int) bool { return a.Files[i].stretch(stream).To > from })
	if at == len(a.Files) {
		return nil, fmt.Errorf("the archive has nothing of %s from offset %d on", stream, from)
	}
	t := a.tables[stream]
	if f := a.Files[at]; t.file != f {
		blocks, err := decode[[]block](f, f.stretch(stream).Table)
		if err != nil {
			return nil, err
		}
		t = table{f, blocks}
		a.tables[stream] = t
	}
	i := sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].To > from })
	if i == len(t.blocks) {
		return nil, t.file.damage("its table of %s ends early", stream)
	}
	// Unpacking is the slow part of a scan, so a reader that has come from the block before gets help with the next.
	if i > 0 && i+1 < len(t.blocks) && a.place(t, i-1) >= 0 && a.place(t, i+1) < 0 {
		ahead := a.keep(stream.Topic, t, i+1)
		go func() { _, _ = ahead() }() // the reader gets the error, if it comes so far
	}
	return a.keep(stream.Topic, t, i), nil
}

func (a *Archive) place(t table, i int) int {
	return slices.IndexFunc(a.recent, func(u unpacked) bool { return u.file == t.file && u.at == t.blocks[i].Part.At })
}

func (a *Archive) keep(topic sequencer.Topic, t table, i int) func() ([]sequencer.Record, error) {
	u := unpacked{t.file, t.blocks[i].Part.At, sync.OnceValues(func() ([]sequencer.Record, error) { return t.file.unpack(topic, t.blocks[i]) })}
	if at := a.place(t, i); at >= 0 {
		u = a.recent[at]
		a.recent = slices.Delete(a.recent, at, at+1)
	}
	a.recent = slices.Insert(a.recent[:min(len(a.recent), keptBlocks-1)], 0, u)
	return u.records
}
