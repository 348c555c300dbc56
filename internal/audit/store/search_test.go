package store_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

func over(log sequencer.Log, indexDir string) *store.Store {
	return store.Over(log, store.Source{Config: &config.Venue{Shards: 1}, IndexDir: indexDir})
}

func describe(session []byte, e *record.Entry) string {
	return fmt.Sprintf("%s %d %d %s", session, e.Kind, e.Time, e.Data)
}

func entries(t *testing.T, s *store.Store, q store.Query) (found []string) {
	must.Do(s.Entries(t.Context(), q, func(e *store.Entry) error {
		found = append(found, describe(e.Session, &e.Entry))
		return nil
	}))
	return found
}

// plainly answers a query by reading everything.
func plainly(log *simlog.Log, q store.Query) (found []string) {
	var reader sequencer.JournalReader
	for _, rec := range log.Records(store.Journal) {
		must.Do(reader.Read(rec, func(s *record.Section, verdict sequencer.Verdict) error {
			for rest := s.Entries; len(rest) > 0 && verdict == sequencer.Counts; {
				e := must.Get(rest.Next())
				named := slices.ContainsFunc([]int{11, 37, 41}, func(tag int) bool { return slices.Contains(q.IDs, string(fix.Get(e.Data, tag))) })
				if e.Time >= q.From && (q.To == 0 || e.Time < q.To) && (q.IDs == nil || named) &&
					(q.Sessions == nil || slices.Contains(q.Sessions, string(s.Session))) {
					found = append(found, describe(s.Session, &e))
				}
			}
			return nil
		}))
	}
	if q.Backward {
		slices.Reverse(found)
	}
	return found
}

func note(t *testing.T, log sequencer.Log, writer record.Writer, counter uint64, epoch book.Epoch, at book.Time, text string) {
	entry := record.AppendEntry(nil, &record.Entry{Kind: record.Notice, Time: at, Data: []byte(text)})
	batch := record.Batch{Writer: writer, Counter: counter, Items: record.AppendSection(nil, &record.Section{Session: []byte("FIRM2"), Epoch: epoch, Entries: entry})}
	must.Get(log.Append(t.Context(), store.Journal, batch.Encode()))
}

func TestNoStateOfTheIndexChangesAnAnswer(t *testing.T) {
	store.Shrink(t)
	log, other := simlog.New(), simlog.New()
	h := must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 1500}))
	must.Get(storetest.Append(t.Context(), other, storetest.Plan{Messages: 1500, Burst: 9}))
	at := book.Time(h.Sample.Time.UnixNano())
	note(t, log, 7, 1, 0, at, "from a gateway whose clock is hours behind")
	queries := []store.Query{
		{}, {Backward: true},
		{From: at - book.Time(10*time.Minute), To: at + 1, Sessions: []string{"FIRM2", "FIRM3"}},
		{IDs: []string{h.Sample.ClOrdID}}, {IDs: []string{fmt.Sprint(h.Sample.OrderID), "FIRM1-1"}, Backward: true},
	}
	files := func(dir string) []string { return must.Get(filepath.Glob(filepath.Join(dir, "*", "*"))) }
	eachFile := func(change func(path string, data []byte) error) func(string) {
		return func(dir string) {
			for _, path := range files(dir) {
				must.Do(change(path, must.Get(os.ReadFile(path))))
			}
		}
	}
	flip := func(where func(size int) int) func(string) {
		return eachFile(func(path string, data []byte) error {
			data[where(len(data))] ^= 1
			return os.WriteFile(path, data, 0o600)
		})
	}
	foreign := t.TempDir()
	entries(t, over(other, foreign), store.Query{})
	for name, spoil := range map[string]func(dir string){
		"whole":           func(string) {},
		"lost":            eachFile(func(path string, _ []byte) error { return os.Remove(path) }),
		"cut":             eachFile(func(path string, data []byte) error { return os.Truncate(path, int64(len(data)-9)) }),
		"damaged heading": flip(func(int) int { return 40 }),
		"damaged blocks":  flip(func(size int) int { return size - 20 }),
		"stale": func(string) {
			note(t, log, 8, uint64(len(log.Records(store.Journal))), 0, at, strings.Repeat("long ", 5000))
		},
		"unwritable": func(dir string) { must.Do(os.RemoveAll(dir)); must.Do(os.WriteFile(dir, nil, 0o600)) },
		"foreign": func(dir string) {
			must.Do(os.RemoveAll(filepath.Dir(files(dir)[0])))
			entries(t, over(log, dir), store.Query{})
			for _, path := range files(foreign) {
				must.Do(os.WriteFile(filepath.Join(filepath.Dir(files(dir)[0]), filepath.Base(path)), must.Get(os.ReadFile(path)), fs.ModePerm))
			}
		},
	} {
		dir := filepath.Join(t.TempDir(), "index")
		running := over(log, dir)
		if entries(t, running, store.Query{}); len(files(dir)) < 5 {
			t.Fatalf("the index has only the files %v", files(dir))
		}
		spoil(dir)
		for _, s := range []*store.Store{running, over(log, dir)} {
			for _, q := range queries {
				want := plainly(log, q)
				if diff := cmp.Diff(want, entries(t, s, q)); diff != "" || len(want) == 0 {
					t.Fatalf("%s, %+v: %d wanted: %s", name, q, len(want), diff)
				}
			}
		}
	}
}

func TestAnOrderIsFoundWithoutReadingTheRest(t *testing.T) {
	store.Shrink(t)
	log, dir := simlog.New(), t.TempDir()
	h := must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 10_000, Burst: 2}))
	search := func() (kinds []book.EventKind, messages int) {
		s, q := over(log, dir), store.Query{IDs: []string{fmt.Sprint(h.Sample.OrderID)}}
		must.Do(s.Events(t.Context(), 0, q, func(ev *store.Event) error {
			if ev.OrderID == h.Sample.OrderID && book.EventNum(ev.ExecID) == ev.Number {
				kinds = append(kinds, ev.Kind)
			}
			return nil
		}))
		return kinds, len(entries(t, s, q))
	}
	search()
	all := log.Reads()
	kinds, messages := search()
	if again := log.Reads() - all; again > all/10 || len(kinds) != messages || kinds[0] != book.Accepted || !slices.Contains(kinds, book.Traded) {
		t.Fatalf("%d of %d records were read, for %d messages and the events %v", again, all, messages, kinds)
	}
}

func TestWhatIsRepeatedOrFencedIsLeftOut(t *testing.T) {
	log := simlog.New()
	note(t, log, 1, 1, 1, 5, "a")
	note(t, log, 1, 1, 1, 5, "a")
	note(t, log, 2, 1, 2, 6, "b")
	note(t, log, 1, 2, 1, 7, "deposed")
	publish := func(writer record.Writer, epoch book.Epoch, first, last book.EventNum) {
		batch := record.Batch{Writer: writer, Counter: uint64(last), Epoch: epoch, First: first}
		for n := first; n <= last; n++ {
			batch.Items = record.AppendEvent(batch.Items, &book.Event{Kind: book.Noted, Time: 1})
		}
		must.Get(log.Append(t.Context(), sequencer.Stream{Topic: sequencer.Events}, batch.Encode()))
	}
	publish(1, 1, 1, 2)
	publish(1, 1, 1, 2)
	publish(2, 2, 2, 4)
	publish(1, 1, 3, 6)
	s := over(log, t.TempDir())
	got := fmt.Sprint(entries(t, s, store.Query{}))
	must.Do(s.Events(t.Context(), 0, store.Query{Backward: true}, func(ev *store.Event) error {
		got += fmt.Sprint(" #", ev.Number)
		return nil
	}))
	if want := "[FIRM2 11 5 a FIRM2 11 6 b] #4 #3 #2 #1"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestFollowingGoesOnWhereTheSearchEnded(t *testing.T) {
	log := simlog.New()
	note(t, log, 1, 1, 1, 5, "a")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var got string
	must.Do(over(log, t.TempDir()).Entries(ctx, store.Query{Follow: true}, func(e *store.Entry) error {
		if got += string(e.Data); len(got) > 1 {
			return store.Stop
		}
		note(t, log, 1, 1, 1, 5, "a")
		note(t, log, 1, 2, 1, 6, "b")
		return nil
	}))
	if got != "ab" {
		t.Fatalf("got %q", got)
	}
}
