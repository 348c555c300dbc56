package store

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// VenueIndex is where a venue keeps its own index.
func VenueIndex(cfg *config.Venue) string { return filepath.Join(cfg.DataDir, "index") }

const (
	warmEvery = 10 * time.Second
	// warmRest is how much longer Warm rests than it works, which holds it to a twentieth of one core.
	warmRest = 19
)

// Warm keeps a running venue's index up to date until the context ends, so that no search has much to add.
func Warm(ctx context.Context, log sequencer.Log, cfg *config.Venue, logger *slog.Logger) {
	var woke time.Time
	rest := func(d time.Duration) bool {
		err := wake.Sleep(ctx, d)
		woke = time.Now()
		return err == nil
	}
	// It has a store to itself, so that no search waits while it rests.
	s := Over(log, Source{Config: cfg, IndexDir: VenueIndex(cfg), Progress: func(Progress) { rest(min(warmRest*time.Since(woke), time.Second)) }})
	for failing := false; rest(warmEvery); {
		err := s.indexEach(ctx, 1)
		if err != nil && !failing && ctx.Err() == nil {
			logger.Warn("the search index cannot be kept up to date", "error", err)
		}
		failing = err != nil
	}
}
