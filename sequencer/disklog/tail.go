package disklog

import (
	"crypto/rand"
	"encoding/json"
	"math"
	"os"

	"github.com/hashicorp/raft-wal/segment"
	"github.com/hashicorp/raft-wal/types"
)

// tail is the segment that is being written. raft-wal's segment writer frames each commit, checksums it, and
// makes it durable with one write and one sync.
type tail struct {
	contents
	writer types.SegmentWriter

	// These are reused from one commit to the next.
	manifest []byte
	entries  []types.LogEntry
	stored   []stored
}

// segmentInfo sets a limit that is never reached: a segment that raft-wal has sealed takes no more commits, and
// a crash just then would leave the log with no tail.
func segmentInfo(number segmentNumber) types.SegmentInfo {
	return types.SegmentInfo{ID: uint64(number), BaseIndex: 1, SizeLimit: math.MaxUint32}
}

func createTail(dir directory, number segmentNumber, size int, streams []streamStart) (*tail, error) {
	var salt [8]byte
	_, _ = rand.Read(salt[:]) // it cannot fail
	t := &tail{contents: contents{
		preamble: preamble{Version: formatVersion, Number: number, Size: size, Salt: le.Uint64(salt[:]), Streams: streams},
		places:   make([][]place, len(streams)),
		clean:    true,
	}}
	text, err := json.Marshal(t.preamble)
	if err != nil {
		return nil, err
	}
	t.used = fileHeaderSize + frameSize(len(text)) + frameHeaderSize
	_, err = dir.create(dir.segmentPath(number), func(f file) (err error) {
		if err := dir.disk.allocate(f.File, int64(size)); err != nil {
			return err
		}
		if t.writer, err = f.filer(size).Create(segmentInfo(number)); err != nil {
			return err
		}
		return t.writer.Append([]types.LogEntry{{Index: 1, Data: text}})
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

func recoverTail(dir directory, number segmentNumber) (*tail, error) {
	s, err := dir.scan(number)
	if err != nil {
		return nil, err
	}
	opened, err := os.OpenFile(s.file, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	f, t := file{opened, dir.disk}, &tail{contents: s.contents}

	// raft-wal leaves a torn commit in place, where its remains could follow a shorter one and pass for frames.
	// The last whole commit is written again, because it may be in the page cache alone, even marked as clean.
	clear(s.data[s.used : s.used+s.torn])
	if _, err = f.WriteAt(s.data[s.lastCommit:s.used+s.torn], int64(s.lastCommit)); err == nil {
		err = f.Sync()
	}
	if err == nil {
		t.writer, err = f.filer(t.Size).RecoverTail(segmentInfo(number))
	}
	if err != nil {
		_ = f.Close() // the first error says more
		return nil, err
	}
	return t, nil
}

// roomFor returns how many records of a batch fit, with space left for markClean.
func (t *tail) roomFor(batch []queued) int {
	room := t.Size - t.used - commitOverhead(0)
	for i, q := range batch {
		if room -= frameSize(len(q.data)); room < commitOverhead(i+1) {
			return i
		}
	}
	return len(batch)
}

// commit makes a batch durable. What it returns is valid until the next call.
func (t *tail) commit(batch []queued) ([]stored, error) {
	index := t.writer.LastIndex() + 1
	t.manifest = appendManifest(t.manifest[:0], t.mark(t.used), batch)
	t.entries = append(t.entries[:0], types.LogEntry{Index: index, Data: t.manifest})
	t.stored = t.stored[:0]
	position := t.used + frameSize(len(t.manifest))
	for _, q := range batch {
		index++
		t.entries = append(t.entries, types.LogEntry{Index: index, Data: q.data})
		t.stored = append(t.stored, stored{q.stream.id, place{uint32(position), uint32(len(q.data)), q.sum}})
		position += frameSize(len(q.data))
	}
	defer clear(t.entries)
	if err := t.writer.Append(t.entries); err != nil {
		return nil, err
	}
	t.lastCommit, t.used, t.clean = t.used, position+frameHeaderSize, len(batch) == 0
	return t.stored, nil
}

// markClean adds an empty commit, so that damage to the last records cannot pass for a torn write.
func (t *tail) markClean() error {
	if t.clean {
		return nil
	}
	_, err := t.commit(nil)
	return err
}

func (t *tail) close() error { return t.writer.Close() }

// filer gives raft-wal a file that is already open. Its own file layer would use mode 0644 and a full fsync.
func (f file) filer(size int) *segment.Filer {
	return segment.NewFiler("", oneFile{file: &blockFile{file: f, size: int64(size)}})
}

type oneFile struct {
	types.VFS // the writer needs none of its other methods
	file      *blockFile
}

func (o oneFile) Create(_, _ string, _ uint64) (types.WritableFile, error) { return o.file, nil }
func (o oneFile) OpenWriter(_, _ string) (types.WritableFile, error)       { return o.file, nil }
