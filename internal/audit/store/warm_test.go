package store_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
)

func TestAWarmIndexSparesASearchTheWorkUnlessTheLogWasRestored(t *testing.T) {
	store.Shrink(t)
	synctest.Test(t, func(t *testing.T) {
		log, cfg := simlog.New(), &config.Venue{Shards: 1, DataDir: t.TempDir()}
		must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 1500}))
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		store.Warm(ctx, log, cfg, slog.Default())

		search := func(log *simlog.Log, q store.Query) (indexed bool) {
			source := store.Source{Config: cfg, IndexDir: t.TempDir(), Borrow: store.VenueIndex(cfg)}
			source.Progress = func(p store.Progress) { indexed = indexed || strings.HasPrefix(p.Task, "Indexing") }
			got, want := entries(t, store.Over(log, source), q), plainly(log, q)
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("found %d entries, and not the %d that there are", len(got), len(want))
			}
			return indexed
		}
		if search(log, store.Query{Sessions: []string{"FIRM2"}}) {
			t.Error("the search built an index of its own")
		}

		restored, records := simlog.New(), log.Records(store.Journal)
		for i, rec := range records {
			if i < len(records)/2 {
				must.Get(restored.Append(t.Context(), store.Journal, rec.Data))
			} else {
				note(t, restored, 7, uint64(i), 0, 1, "\x0111=since\x01"+strings.Repeat(" ", 1000))
			}
		}
		if !search(restored, store.Query{IDs: []string{"since"}}) {
			t.Error("the index of the lost records was used")
		}
	})
}
