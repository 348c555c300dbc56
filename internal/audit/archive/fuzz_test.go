package archive

import (
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
)

var (
	journal = sequencer.Stream{Topic: sequencer.Journal}
	testKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
)

// sealed returns a small file, the length of what comes before its manifest, and the log that it was made of.
func sealed(t testing.TB) (file []byte, body int64, live *simlog.Log) {
	live = simlog.New()
	for _, text := range []string{"one", "two", "three"} {
		must.Get(live.Append(t.Context(), journal, []byte(text)))
	}
	w := must.Get(Create(t.TempDir(), nil, &State{}))
	w.Shards = 1
	must.Do(w.Add(journal, 0, func(add func(sequencer.Record) error) error {
		return sequencer.CatchUp(t.Context(), live, journal, 0, add)
	}))
	f := must.Get(w.Seal(t.Context(), &State{}, testKey, live, func(int) {}))
	return must.Get(os.ReadFile(f.Path)), f.Size, live
}

// Any change to a file is found. A manifest that is signed again, whatever it says, yields only what was sealed.
func FuzzFile(f *testing.F) {
	whole, body, live := sealed(f)
	want, dir := live.Records(journal), f.TempDir()
	for _, at := range []int{0, int(body) - 1, int(body) + 20, len(whole) - len(magic) - 4, len(whole) - 1} {
		f.Add(uint16(at), uint8(1), []byte{0xff}, false)
	}
	for _, name := range []string{`"shards": `, `"from": `, `"to": `, `"at": `, `"size": `, `"serial": `} {
		f.Add(uint16(bytes.Index(whole[body:], []byte(name))+len(name)), uint8(1), []byte("2"), true)
	}
	f.Fuzz(func(t *testing.T, at uint16, cut uint8, with []byte, signAgain bool) {
		changed := storetest.Splice(whole, at, cut, with)
		if signAgain {
			text := storetest.Splice(whole[body:len(whole)-trailerSize], at, cut, with)
			changed = slices.Concat(whole[:body], text, binary.LittleEndian.AppendUint32(ed25519.Sign(testKey, text), uint32(len(text))), []byte(magic))
		}
		must.Do(os.WriteFile(filepath.Join(dir, "1"+suffix), changed, 0o600))
		a, err := Open(dir)
		if err == nil {
			from, _ := a.Span(journal)
			got, _ := a.Read(journal, from, 100)
			for _, rec := range got {
				if !bytes.Equal(rec.Data, want[rec.Offset].Data) {
					t.Fatalf("offset %d gives %q", rec.Offset, rec.Data)
				}
			}
			err = a.Last().Check(t.Context(), live, func(int) {})
		}
		if _, damaged := errors.AsType[*DamageError](err); !signAgain && damaged == bytes.Equal(changed, whole) {
			t.Fatalf("the check says %v", err)
		}
	})
}
