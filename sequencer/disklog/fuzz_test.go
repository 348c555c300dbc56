package disklog

import (
	"os"
	"slices"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

// FuzzScan checks that whatever a scan accepts is really there.
func FuzzScan(f *testing.F) {
	l := start(f, f.TempDir(), limits{segment: 1024, backlog: 1 << 20}, quick)
	for range 3 {
		f.Add(must.Get(os.ReadFile(l.dir.segmentPath(1))))
		commit(f, l, "r", 1)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := scan("file", 1, data)
		if err != nil {
			return
		}
		if nonZeroLength(data[s.used+s.torn:]) != 0 {
			t.Fatal("some bytes are neither committed nor torn")
		}
		for _, p := range slices.Concat(s.places...) {
			if record, ok := entryAt(data[:s.used], p.start()); !ok || checksum(record) != p.sum {
				t.Fatalf("there is no record at %+v", p)
			}
		}
	})
}

// FuzzDamage overwrites and cuts one file of a closed log. What is then read must be right or be refused.
func FuzzDamage(f *testing.F) {
	l := start(f, f.TempDir(), tiny, quick)
	want := slices.Concat(commit(f, l, "a", 12), commit(f, l, "b", 12))
	lastRecordsEnd := l.tail.used
	must.Do(l.Close())
	for file := range uint8(5) {
		f.Add(file, uint16(20), []byte{1, 2, 3}, uint16(0))
		f.Add(file, uint16(300), make([]byte, 100), uint16(7))
	}
	f.Fuzz(func(t *testing.T, file uint8, position uint16, patch []byte, cut uint16) {
		dir := directory{path: crashImage(t, l.dir.path)}
		tail := dir.segmentPath(l.tail.Number)
		path := []string{dir.segmentPath(1), dir.indexPath(1), dir.segmentPath(2), dir.indexPath(2), tail}[file%5]
		edit(path, func(data []byte) []byte {
			writable := data
			if path == tail {
				writable = data[:lastRecordsEnd] // losing the closing commit too would be a tear
			}
			copy(writable[int(position)%len(writable):], patch)
			return data[:max(0, len(data)-int(cut))]
		})
		damaged, err := open(dir.path, streams, tiny, quick)
		if err == nil {
			defer func() { must.Do(damaged.Close()) }()
			var got []sequencer.Record
			if got, err = logtest.ReadAll(t.Context(), damaged, journal); err == nil && len(got) != len(want) {
				t.Fatalf("%d of %d records are left, with no error", len(got), len(want))
			}
			for i, r := range got {
				if !slices.Equal(r.Data, want[i].Data) {
					t.Fatalf("record %d is %q", i, r.Data)
				}
			}
		}
		if err != nil {
			expectDamage(t, err, path, 0, tiny.segment)
		}
	})
}
