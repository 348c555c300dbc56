package disklog

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

func TestOpenNoticesAnyFlippedByteOfAClosedTail(t *testing.T) {
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	commit(t, l, "a", 1)
	commit(t, l, "b", 1)
	path, written := l.dir.segmentPath(1), l.tail.used
	must.Do(l.Close())
	intact := must.Get(os.ReadFile(path))

	for position := range written {
		flip(path, position)
		damaged := must.Get(os.ReadFile(path))
		_, err := open(dir, streams, tiny, quick)
		expectDamage(t, err, path, position-256, position)
		if !slices.Equal(must.Get(os.ReadFile(path)), damaged) {
			t.Fatalf("Open changed a file that is damaged at byte %d", position)
		}
		must.Do(os.WriteFile(path, intact, 0o600))
	}
}

func TestOpenTellsAHoleInAnEarlierCommitFromATear(t *testing.T) {
	l := start(t, t.TempDir(), tiny, quick)
	commit(t, l, "a", 1)
	commit(t, l, "b", 1)
	from, to := l.tail.lastCommit, l.tail.used
	commit(t, l, "c", 1)
	image := directory{path: crashImage(t, l.dir.path)}
	edit(image.segmentPath(1), func(data []byte) []byte {
		clear(data[from:to])
		return data
	})
	_, err := open(image.path, streams, tiny, quick)
	expectDamage(t, err, image.segmentPath(1), from, from)
}

func TestATornCommitIsDroppedWhole(t *testing.T) {
	l := start(t, t.TempDir(), tiny, quick)
	kept := commit(t, l, "kept", 1)
	commit(t, l, "torn", 3)
	from, to := l.tail.lastCommit, l.tail.used
	whole := must.Get(os.ReadFile(l.dir.segmentPath(1)))

	// Sectors reach the disk in any order, so the tear may be a lost start, middle or end.
	for edge := from + 8; edge < to; edge += 24 {
		for _, lost := range [][2]int{{from, edge}, {edge, min(edge+64, to)}, {edge, to}} {
			dir := directory{path: t.TempDir()}
			torn := slices.Clone(whole)
			clear(torn[lost[0]:lost[1]])
			must.Do(os.WriteFile(dir.segmentPath(1), torn, 0o600))

			repaired := start(t, dir.path, tiny, quick)
			if left := nonZeroLength(must.Get(os.ReadFile(dir.segmentPath(1)))); left > from {
				t.Fatalf("losing bytes %v left remains up to byte %d", lost, left)
			}
			want := slices.Concat(kept, commit(t, repaired, "next", 1))
			logtest.Expect(t, start(t, crashImage(t, dir.path), tiny, quick), journal, want)
			must.Do(repaired.Close())
		}
	}
}

func TestARecordCannotPassForALaterCommit(t *testing.T) {
	other := start(t, t.TempDir(), tiny, quick)
	commit(t, other, "a", 1)
	commit(t, other, "b", 1)
	twin := must.Get(os.ReadFile(other.dir.segmentPath(1)))[:other.tail.used]

	// The record holds the other log's last commit, at the very same position.
	l := start(t, t.TempDir(), tiny, quick)
	from := l.tail.used
	logtest.Append(t, l, journal, twin[from+commitOverhead(1):])
	must.Do(l.Flush(t.Context()))
	image := directory{path: crashImage(t, l.dir.path)}
	flip(image.segmentPath(1), from)
	logtest.Expect(t, start(t, image.path, tiny, quick), journal, nil)
}

// fiveSegments returns a closed log, and the journal's records in each of its segments.
func fiveSegments(t *testing.T) (directory, map[segmentNumber][]sequencer.Record) {
	l := start(t, t.TempDir(), tiny, quick)
	records := map[segmentNumber][]sequencer.Record{}
	for i := 0; len(records[5]) < 2; i++ {
		appended := logtest.Append(t, l, journal, logtest.Records(string(rune('A'+i)), 1, 200)...)
		must.Do(l.Flush(t.Context()))
		records[l.tail.Number] = append(records[l.tail.Number], appended...)
	}
	must.Do(l.Close())
	return l.dir, records
}

func TestDamageToASealedSegmentFailsOnlyItsReads(t *testing.T) {
	const spans = indexHeaderSize + 2*spanSize
	// Each case harms segment 2, whose first record is at frame, and says where the error must point.
	for name, harm := range map[string]func(wal, index string, frame int) (string, int){
		"a record's byte":  func(wal, _ string, frame int) (string, int) { flip(wal, frame+50); return wal, frame },
		"a frame's type":   func(wal, _ string, frame int) (string, int) { flip(wal, frame); return wal, frame },
		"a frame's length": func(wal, _ string, frame int) (string, int) { flip(wal, frame+4); return wal, frame },
		"a cut": func(wal, _ string, frame int) (string, int) {
			must.Do(os.Truncate(wal, int64(frame+20)))
			return wal, frame + 20
		},
		"a missing segment": func(wal, _ string, frame int) (string, int) { must.Do(os.Remove(wal)); return wal, frame },
		"a missing segment and index": func(wal, index string, _ int) (string, int) {
			must.Do(os.Remove(wal))
			must.Do(os.Remove(index))
			return wal, 0
		},
		"a record's byte, with no index": func(wal, index string, frame int) (string, int) {
			flip(wal, frame+50)
			must.Do(os.Remove(index))
			return wal, frame
		},
		"lost commits, with no index": func(wal, index string, frame int) (string, int) {
			edit(wal, func(data []byte) []byte { clear(data[frame-commitOverhead(1)+frameHeaderSize:]); return data })
			must.Do(os.Remove(index))
			return wal, 0
		},
		"an index's count":  func(_, index string, _ int) (string, int) { flip(index, 3); return index, 0 },
		"an index's span":   func(_, index string, _ int) (string, int) { flip(index, 9); return index, 0 },
		"an index's place":  func(_, index string, _ int) (string, int) { flip(index, spans+1); return index, spans },
		"an index cut away": func(_, index string, _ int) (string, int) { must.Do(os.Truncate(index, spans)); return index, spans },
	} {
		t.Run(name, func(t *testing.T) {
			dir, records := fiveSegments(t)
			file, position := harm(dir.segmentPath(2), dir.indexPath(2), frameOf(dir.segmentPath(2), records[2][0]))
			l := start(t, dir.path, tiny, quick)
			_, err := l.Read(t.Context(), journal, records[2][0].Offset, 1)
			expectDamage(t, err, file, position, position)
			for _, want := range slices.Concat(records[1], records[3], records[4], records[5]) {
				if got, err := l.Read(t.Context(), journal, want.Offset, 1); err != nil || !slices.Equal(got[0].Data, want.Data) {
					t.Fatalf("offset %d: got %v, %v", want.Offset, got, err)
				}
			}
		})
	}
}

func TestOpenRefusesALostOrCutTail(t *testing.T) {
	for name, harm := range map[string]func(tail string) (position int){
		"missing": func(tail string) int { must.Do(os.Remove(tail)); return 0 },
		"empty":   func(tail string) int { must.Do(os.Truncate(tail, 0)); return 0 },
		"cut":     func(tail string) int { must.Do(os.Truncate(tail, 400)); return 400 },
		"replaced by another": func(tail string) int {
			must.Do(os.Rename(directory{path: filepath.Dir(tail)}.segmentPath(4), tail))
			return 0
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := fiveSegments(t)
			position := harm(dir.segmentPath(5))
			_, err := open(dir.path, streams, tiny, quick)
			expectDamage(t, err, dir.segmentPath(5), position, position)
		})
	}
}

func TestADeletedIndexIsBuiltAgain(t *testing.T) {
	dir, _ := fiveSegments(t)
	want := must.Get(os.ReadFile(dir.indexPath(2)))
	must.Do(os.Remove(dir.indexPath(2)))
	start(t, dir.path, tiny, quick)
	if !slices.Equal(must.Get(os.ReadFile(dir.indexPath(2))), want) {
		t.Error("the new index differs from the old")
	}
}
