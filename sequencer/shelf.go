package sequencer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

// Shelf keeps saved states, snapshots or checkpoints, in a stream. They only save time: each can be rebuilt from
// the other streams, so one that is unfinished or damaged is passed over for the one before.
type Shelf struct {
	Log    Log
	Stream Stream
	Logger *slog.Logger
}

// RecordWeight is what replaying a record costs, in commands, when deciding whether a new state is worth saving.
const RecordWeight = 16

const (
	chunkSize = 256 << 10
	// restShare is how much longer a Save rests than it works, since no member is waiting for it.
	restShare = 5
	maxRest   = 20 * time.Millisecond // more would be a pause of the process, or a wait for a core
)

var errUnfinished = errors.New("it was never finished")

// Save stores what write produces.
func (s Shelf) Save(ctx context.Context, write func(io.Writer) error) error {
	chunks := &chunkWriter{log: s.Log, appender: NewAppender(s.Log, s.Stream), hash: xxhash.New(), ctx: ctx, rested: time.Now()}
	buffered := bufio.NewWriterSize(chunks, chunkSize)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	chunks.chunk.Last = true
	return chunks.put(nil)
}

type chunkWriter struct {
	ctx      context.Context //nolint:containedctx // it lives for one Save, behind an io.Writer
	log      Log
	appender *Appender
	hash     *xxhash.Digest
	chunk    record.Chunk
	items    record.Items
	rested   time.Time // when it last went back to work
}

func (w *chunkWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, chunkSize) {
		worked := time.Since(w.rested)
		if err := cmp.Or(w.put(piece), wake.Sleep(w.ctx, min(restShare*worked, maxRest))); err != nil {
			return 0, err
		}
		w.rested = time.Now()
	}
	return len(data), nil
}

func (w *chunkWriter) put(data []byte) error {
	_, _ = w.hash.Write(data)
	w.chunk.Hash, w.chunk.Data = w.hash.Sum64(), data
	w.items = record.AppendChunk(w.items[:0], &w.chunk)
	rec, err := w.appender.Append(w.ctx, record.Batch{Items: w.items})
	if err != nil {
		return err
	}
	if w.chunk.Index == 0 {
		w.chunk.Start = int64(rec.Offset)
	}
	w.chunk.Index++
	// On a log whose streams share a file, this keeps a large state from piling up in front of a report's flush.
	return w.log.Flush(w.ctx)
}

// Load calls read with the newest whole state, and with older ones for as long as read fails.
// It reports whether read accepted one.
func (s Shelf) Load(ctx context.Context, read func(io.Reader) error) (bool, error) {
	return s.Find(ctx, func(state *Saved) (bool, error) { return true, read(state) })
}

// Find calls accept with finished states, newest first, until it accepts one. One that it fails on counts as damaged.
func (s Shelf) Find(ctx context.Context, accept func(*Saved) (bool, error)) (bool, error) {
	end, err := s.Log.End(ctx, s.Stream)
	if err != nil {
		return false, fmt.Errorf("finding the end of %s: %w", s.Stream, err)
	}
	for offset := end - 1; offset >= 0; offset-- {
		state, err := s.endingAt(ctx, offset)
		if _, pruned := errors.AsType[*PrunedError](err); pruned {
			break // a replay from the start meets the same error
		}
		accepted := false
		if err == nil {
			accepted, err = accept(state)
		}
		_, pruned := errors.AsType[*PrunedError](err)
		switch {
		case err == nil && accepted:
			return true, nil
		case err == nil:
			offset = min(offset, state.First)
		case ctx.Err() != nil:
			return false, ctx.Err()
		case !errors.Is(err, errUnfinished) && !pruned:
			s.Logger.Warn("passing over a damaged saved state", "stream", s.Stream, "offset", offset, "error", err)
		}
	}
	return false, nil
}

// endingAt returns the state whose last piece is at offset.
func (s Shelf) endingAt(ctx context.Context, offset Offset) (*Saved, error) {
	rec, err := At(ctx, s.Log, s.Stream, offset)
	if err != nil {
		return nil, err
	}
	writer, last, err := decodeChunk(rec)
	if err != nil {
		return nil, err
	}
	if !last.Last || rec.Offset != offset {
		return nil, errUnfinished
	}
	first := Offset(last.Start)
	read := func(offset Offset) (Record, error) { return At(ctx, s.Log, s.Stream, offset) }
	return &Saved{First: first, Last: offset, read: read, writer: writer, sum: last.Hash, next: first, hash: xxhash.New()}, nil
}

func decodeChunk(rec Record) (record.Writer, record.Chunk, error) {
	batch, err := record.DecodeBatch(rec.Data)
	if err != nil {
		return 0, record.Chunk{}, err
	}
	item, err := batch.Items.Next()
	if err != nil {
		return 0, record.Chunk{}, err
	}
	chunk, err := record.DecodeChunk(item)
	return batch.Writer, chunk, err
}
