package disklog

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

func reader(t *testing.T, dir string) *Reader {
	r := must.Get(OpenReader(dir))
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func TestReadersOpenAndFollowWhileTheLogIsWritten(t *testing.T) {
	const count = 400
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	want := func(offset sequencer.Offset) []byte { return fmt.Appendf(nil, "%0*d", 50+offset%300, offset) }
	var group errgroup.Group
	for offset := range sequencer.Offset(count) {
		if offset%40 == 0 {
			group.Go(func() error {
				r, err := OpenReader(dir)
				if err != nil {
					return err
				}
				return errors.Join(sequencer.Follow(t.Context(), r, journal, 0, count, func(rec sequencer.Record) error {
					if !bytes.Equal(rec.Data, want(rec.Offset)) {
						return fmt.Errorf("got %q", rec.Data)
					}
					return nil
				}), r.Damage(), r.Close())
			})
		}
		must.Get(l.Append(t.Context(), journal, want(offset)))
		must.Do(l.Flush(t.Context()))
	}
	must.Do(group.Wait())
}

func TestAReaderChangesNothingAndSeesOnlyWholeCommits(t *testing.T) {
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	for range 5 {
		commit(t, l, "kept", 3)
	}
	torn := commit(t, l, "torn", 1)
	image := crashImage(t, dir)
	tail := filepath.Join(image, filepath.Base(l.dir.segmentPath(l.tail.Number)))
	flip(tail, frameOf(tail, torn[0])+20)
	must.Do(os.Remove(filepath.Join(image, "0000000001.idx")))
	files, stored := len(must.Get(os.ReadDir(image))), must.Get(os.ReadFile(tail))

	r, read := reader(t, image), 0
	must.Do(sequencer.CatchUp(t.Context(), r, journal, 0, func(sequencer.Record) error { read++; return nil }))
	if _, err := r.Append(t.Context(), journal, nil); read != 15 || r.Damage() != nil || !errors.Is(err, ErrReadOnly) {
		t.Fatalf("read %d records, with %v and %v", read, r.Damage(), err)
	}
	if len(must.Get(os.ReadDir(image))) != files || !bytes.Equal(must.Get(os.ReadFile(tail)), stored) {
		t.Fatal("the reader has written")
	}
}

func TestAReaderTellsALostLastFileFromTheEnd(t *testing.T) {
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	for l.tail.Number < 3 {
		commit(t, l, "r", 3)
	}
	must.Do(l.Close())
	must.Do(os.Remove(l.dir.segmentPath(3)))
	expectDamage(t, reader(t, dir).Damage(), l.dir.segmentPath(3), 0, 0)
}

func TestPruningKeepsWhatAnyStreamWantsAndSaysWhatIsGone(t *testing.T) {
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	for range 20 {
		commit(t, l, "r", 3)
	}
	must.Do(sequencer.CatchUp(t.Context(), l, journal, 0, func(sequencer.Record) error { return nil })) // opens every file
	r := reader(t, dir)
	plan := must.Get(r.PlanPrune(map[sequencer.Stream]sequencer.Offset{journal: 50, events: 30}))
	if first := plan.Firsts[events]; first <= 15 || first > 30 || fmt.Sprint(plan.HeldBy) != "[events/0]" || !exists(l.dir.segmentPath(1)) {
		t.Fatalf("got %+v", plan)
	}
	must.Do(r.mark(plan.cut))
	interrupted := crashImage(t, dir)
	must.Do(r.Prune(plan))
	commit(t, l, "later", 3)

	for name, log := range map[string]sequencer.Log{
		"running": l, "reading": r, "restarted": start(t, crashImage(t, dir), tiny, quick), "interrupted": start(t, interrupted, tiny, quick),
	} {
		first := must.Get(sequencer.First(t.Context(), log, journal))
		_, err := log.Read(t.Context(), journal, first-1, 1)
		if !errors.As(err, new(*sequencer.PrunedError)) || !logtest.Final(err) || first != plan.Firsts[journal] {
			t.Fatalf("%s: it begins at %d, and before that gives %v", name, first, err)
		}
		must.Do(sequencer.CatchUp(t.Context(), log, journal, first, func(sequencer.Record) error { return nil }))
	}

	// A file that is lost after the cut must not pass for a pruned one.
	kept := l.dir.segmentPath(plan.cut.Kept)
	must.Do(errors.Join(os.Remove(kept), os.Remove(l.dir.indexPath(plan.cut.Kept))))
	_, err := reader(t, dir).Read(t.Context(), journal, plan.Firsts[journal], 1)
	expectDamage(t, err, kept, 0, 0)
}
