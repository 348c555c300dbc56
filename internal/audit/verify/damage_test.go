package verify_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

func TestDamageToTheFilesIsAFault(t *testing.T) {
	h := generate(t)
	source := h.stored(t)
	path := filepath.Join(source.Config.DataDir, "log", "0000000001.wal")
	log := must.Get(disklog.Open(filepath.Dir(path), sequencer.Streams(2)))
	last := must.Get(log.Append(t.Context(), store.Journal, h[store.Journal][3]))
	must.Do(log.Close())

	file := must.Get(os.OpenFile(path, os.O_RDWR, 0))
	start := make([]byte, 1<<20)
	must.Get(file.ReadAt(start, 0))
	must.Get(file.WriteAt([]byte("x"), int64(bytes.LastIndex(start, h[store.Journal][3])+100)))
	must.Do(file.Close())
	fault := expect(t, must.Get(verify.Source(t.Context(), source, verify.Options{})), verify.Changed, path+" is damaged at byte")
	if fault.Offset != last || fault.Time.IsZero() {
		t.Fatalf("got %v", fault)
	}
	if _, err := store.Open(t.Context(), source); err == nil {
		t.Fatal("a search would have taken the damage for the end of the log")
	}

	must.Do(os.Truncate(path, 1<<20))
	expect(t, must.Get(verify.Source(t.Context(), source, verify.Options{})), verify.Missing, "cut short")
}
