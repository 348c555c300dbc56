package disklog

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

func TestContract(t *testing.T) {
	for name, limits := range map[string]limits{
		"as shipped":                    defaultLimits,
		"from disk, with many segments": {segment: 1 << 20, backlog: 8 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			logtest.Run(t, func(t *testing.T) logtest.Opener {
				dir := t.TempDir()
				return func(streams []sequencer.Stream) (logtest.Log, error) { return open(dir, streams, limits, realDisk) }
			})
		})
	}
}

func TestADirectoryHasOneWriterAndIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data", "log")
	commit(t, start(t, dir, tiny, realDisk), "r", 30)
	if _, err := Open(dir, streams); err == nil || !strings.Contains(err.Error(), "another process has it open") {
		t.Errorf("a second Open returned %v", err)
	}
	must.Do(filepath.Walk(filepath.Dir(dir), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		return err
	}))
}

func TestOnlyTheNewestRecordsStayInMemory(t *testing.T) {
	l := start(t, t.TempDir(), limits{segment: 1 << 20, backlog: 1 << 20, cache: 10 * weight(100)}, quick)
	appended := logtest.Append(t, l, journal, logtest.Records("r", 30, 100)...)
	must.Do(l.Flush(t.Context()))
	for i, r := range appended {
		got := must.Get(l.Read(t.Context(), journal, sequencer.Offset(i), 1))[0]
		if shared := &got.Data[0] == &r.Data[0]; shared != (i >= 20) || !bytes.Equal(got.Data, r.Data) {
			t.Errorf("record %d is %.10q; the appended slice itself: %t", i, got.Data, shared)
		}
	}
}

func TestALongHistoryKeepsFewFilesOpen(t *testing.T) {
	l := start(t, t.TempDir(), tiny, quick)
	logtest.Expect(t, l, journal, commit(t, l, "r", 10*maxIdleSources))
	if open := len(l.dir.sources.byPath); open != maxIdleSources {
		t.Errorf("%d files are open after reading %d segments", open, l.tail.Number)
	}
	if must.Do(l.Close()); len(l.dir.sources.byPath) != 0 {
		t.Errorf("%d files are open after Close", len(l.dir.sources.byPath))
	}
}
