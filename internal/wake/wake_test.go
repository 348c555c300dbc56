package wake_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/internal/wake"
)

func TestAtNextWakesOnMultiplesUntilItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now() // a midnight
		ctx, cancel := context.WithTimeout(t.Context(), 600*time.Millisecond)
		defer cancel()
		time.Sleep(100 * time.Millisecond)
		for _, want := range []time.Duration{250 * time.Millisecond, 500 * time.Millisecond, 600 * time.Millisecond} {
			err := wake.AtNext(ctx, 250*time.Millisecond)
			if got := time.Since(start); got != want || (err != nil) != (want == 600*time.Millisecond) {
				t.Errorf("woke after %s with %v, want %s", got, err, want)
			}
		}
	})
}
