package disklog

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"fixvenue/sequencer"
)

// cut says where a pruned log begins. It is durable before any file is removed, which is what tells a pruned
// segment from a lost one.
type cut struct {
	Kept   segmentNumber      `json:"segment"`
	Firsts []sequencer.Offset `json:"firsts"` // by stream
}

const cutFile = "pruned"

func (d directory) pruned() (cut, error) {
	c, path := cut{Kept: 1}, filepath.Join(d.path, cutFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err == nil && (json.Unmarshal(text, &c) != nil || c.Kept == 0) {
		return cut{}, &DamageError{File: path, Reason: "it does not say where the log begins"}
	}
	return c, err
}

func (c cut) first(id streamID) sequencer.Offset { return c.standIn().span(id).end }

// standIn accounts for the offsets that are gone.
func (c cut) standIn() sealed {
	s := sealed{number: c.Kept - 1, err: errors.New("the segment has been pruned")}
	for _, first := range c.Firsts {
		s.spans = append(s.spans, span{end: first})
	}
	return s
}

// Pruning is what a prune removes.
type Pruning struct {
	Firsts map[sequencer.Stream]sequencer.Offset // where each stream then begins
	Bytes  int64
	HeldBy []sequencer.Stream // those whose wanted records are in the oldest segment left

	cut   cut
	files []string
}

// PlanPrune finds the oldest segments that hold no record at or after a stream's offset in keep. The streams share
// them, so the one that keeps the most decides. A stream that keep lacks is kept whole.
func (r *Reader) PlanPrune(keep map[sequencer.Stream]sequencer.Offset) (*Pruning, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at, err := r.dir.pruned()
	if err != nil {
		return nil, err
	}
	p := &Pruning{Firsts: map[sequencer.Stream]sequencer.Offset{}}
	for _, s := range r.sealed {
		if s.number != at.Kept {
			continue // it is gone, or comes after a damaged one
		}
		next := cut{Kept: s.number + 1}
		for id, span := range s.spans {
			if name := r.tail.Streams[id].name(); span.end > keep[name] && span.end > span.first {
				p.HeldBy = append(p.HeldBy, name)
			}
			next.Firsts = append(next.Firsts, span.end)
		}
		// The venue writes a segment's index after it starts the next one, and must not find it gone.
		if len(p.HeldBy) > 0 || s.held != nil {
			break
		}
		at = next
	}
	for id, s := range r.tail.Streams {
		p.Firsts[s.name()] = at.first(streamID(id))
	}
	numbers, err := r.dir.list()
	for _, number := range numbers {
		for _, path := range []string{r.dir.segmentPath(number), r.dir.indexPath(number)} {
			if info, err := os.Stat(path); err == nil && number < at.Kept {
				p.files, p.Bytes = append(p.files, path), p.Bytes+info.Size()
			}
		}
	}
	p.cut = at
	return p, err
}

// Prune carries a plan out, whether or not the venue is running. It is the one call by which a Reader writes.
func (r *Reader) Prune(p *Pruning) error {
	if len(p.files) == 0 {
		return nil
	}
	lock := flock.New(filepath.Join(r.dir.path, cutFile+".lock"), flock.SetPermissions(0o644))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // it goes with the process at the latest
	if err := r.mark(p.cut); err != nil {
		return err
	}
	for _, path := range p.files {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	r.dir.sources.shed()
	return syncDirectory(r.dir.path)
}

func (r *Reader) mark(c cut) error {
	if now, err := r.dir.pruned(); err != nil || now.Kept >= c.Kept {
		return err
	}
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}
	// The venue must be able to read it, whoever prunes. The directory keeps strangers out.
	dir := r.dir
	dir.scratch, dir.disk.sync = cutFile+".tmp", func(f *os.File) error { return errors.Join(f.Chmod(0o644), f.Sync()) }
	return dir.write(filepath.Join(dir.path, cutFile), text)
}
