package disklog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

var (
	journal = sequencer.Stream{Topic: sequencer.Journal}
	events  = sequencer.Stream{Topic: sequencer.Events}
	streams = []sequencer.Stream{journal, events}

	// tiny keeps nothing in memory once it is flushed.
	tiny = limits{segment: 2048, backlog: 1 << 20}
	// quick spares the tests that open a log thousands of times the wait for a disk.
	quick = disk{
		allocate: (*os.File).Truncate, write: realDisk.write, sync: func(*os.File) error { return nil },
		direct: func(*os.File, bool) {}, block: 48,
	}
)

func start(t testing.TB, dir string, limits limits, disk disk) *Log {
	t.Helper()
	l, err := open(dir, streams, limits, disk)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// commit makes one commit of n records in each stream, and returns the journal's.
func commit(t testing.TB, l *Log, label string, n int) []sequencer.Record {
	t.Helper()
	records := logtest.Append(t, l, journal, logtest.Records(label, n, 101)...)
	logtest.Append(t, l, events, logtest.Records("event", n, 30)...)
	if err := l.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	return records
}

// crashImage copies a log's files as they are now.
func crashImage(t testing.TB, dir string) string {
	image := t.TempDir()
	must.Do(os.CopyFS(image, os.DirFS(dir)))
	return image
}

func edit(path string, change func([]byte) []byte) {
	must.Do(os.WriteFile(path, change(must.Get(os.ReadFile(path))), 0o600))
}

func flip(path string, position int) {
	edit(path, func(data []byte) []byte {
		data[position] ^= 0x10
		return data
	})
}

// frameOf finds a record in a segment.
func frameOf(path string, r sequencer.Record) int {
	return bytes.Index(must.Get(os.ReadFile(path)), r.Data) - frameHeaderSize
}

// expectDamage allows any byte from low to high.
func expectDamage(t testing.TB, err error, file string, low, high int) {
	t.Helper()
	damage, ok := errors.AsType[*DamageError](err)
	if !ok || !logtest.Final(err) || filepath.Base(damage.File) != filepath.Base(file) || damage.Byte < low || damage.Byte > high ||
		!strings.Contains(err.Error(), damage.File) {
		t.Fatalf("got %v, want damage to %s between bytes %d and %d", err, file, low, high)
	}
}
