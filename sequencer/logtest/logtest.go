// Package logtest is the contract of sequencer.Log as a test, which every implementation must pass unchanged.
package logtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"

	"fixvenue/sequencer"
)

// Log is a log under test.
type Log interface {
	sequencer.Log
	Close() error
}

// Opener opens one stored log, again and again. Each Log is closed before the next is opened.
type Opener func(streams []sequencer.Stream) (Log, error)

// Run checks the contract. It calls fresh once for each case, for a log that is not yet stored.
func Run(t *testing.T, fresh func(t *testing.T) Opener) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := &subject{open: fresh(t)}
			s.reopen(t, 2)
			t.Cleanup(func() { s.close(t) })
			c.check(t, s)
		})
	}
}

// subject is the log of one case.
type subject struct {
	Log
	open Opener
}

func (s *subject) reopen(t *testing.T, shards int) {
	t.Helper()
	s.close(t)
	log, err := s.open(sequencer.Streams(shards))
	if err != nil {
		t.Fatalf("open: %v", err)
	}
	s.Log = log
}

func (s *subject) close(t *testing.T) {
	t.Helper()
	if s.Log != nil {
		if err := s.Close(); err != nil {
			t.Errorf("close: %v", err)
		}
	}
	s.Log = nil
}

// Append appends records in turn, and returns them with their offsets.
func Append(t testing.TB, log sequencer.Log, stream sequencer.Stream, records ...[]byte) []sequencer.Record {
	t.Helper()
	var appended []sequencer.Record
	for _, data := range records {
		offset, err := log.Append(t.Context(), stream, data)
		if err != nil {
			t.Fatalf("append to %s: %v", stream, err)
		}
		appended = append(appended, sequencer.Record{Offset: offset, Data: data})
	}
	return appended
}

// ReadAll reads a stream from its start to its present end.
func ReadAll(ctx context.Context, log sequencer.Log, stream sequencer.Stream) ([]sequencer.Record, error) {
	end, err := log.End(ctx, stream)
	var all []sequencer.Record
	for next := sequencer.Offset(0); err == nil && next < end; {
		var records []sequencer.Record
		if records, err = log.Read(ctx, stream, next, 1<<20); err == nil {
			all = append(all, records...)
			next = records[len(records)-1].Offset + 1
		}
	}
	return all, err
}

// Expect checks that a stream holds exactly these records.
func Expect(t testing.TB, log sequencer.Log, stream sequencer.Stream, want []sequencer.Record) {
	t.Helper()
	got, err := ReadAll(t.Context(), log, stream)
	if err != nil {
		t.Fatalf("read %s: %v", stream, err)
	}
	same(t, got, want)
}

// Records makes n different records of one size, which must leave room for the label and a number.
func Records(label string, n, size int) [][]byte {
	records := make([][]byte, n)
	for i := range records {
		text := fmt.Appendf(nil, "%s%d;", label, i)
		records[i] = bytes.Repeat(text, size/len(text)+1)[:size:size]
	}
	return records
}

// Final reports whether err is one that a caller must not retry.
func Final(err error) bool {
	return err != nil && !errors.Is(err, sequencer.ErrUnavailable) &&
		!errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

func same(t testing.TB, got, want []sequencer.Record) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if g, w := got[i], want[i]; g.Offset != w.Offset || !bytes.Equal(g.Data, w.Data) {
			t.Fatalf("record %d is %.40q (%d bytes) at offset %d, want %.40q (%d bytes) at %d",
				i, g.Data, len(g.Data), g.Offset, w.Data, len(w.Data), w.Offset)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d records, want %d", len(got), len(want))
	}
}
