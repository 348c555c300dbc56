package coord

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"
)

func TestALockHasOneHolderAtATime(t *testing.T) {
	client, stop, err := Embed(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	lock := func(ctx context.Context, name string) (func(), error) {
		return New(client, "VENUE", slog.Default()).Lock(ctx, name)
	}
	hold := func(name string) func() {
		unlock, err := lock(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		return unlock
	}
	unlock := hold("a")
	hold("b")()
	briefly, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := lock(briefly, "a"); err == nil || !errors.Is(briefly.Err(), context.DeadlineExceeded) {
		t.Fatalf("a second caller did not wait: %v", err)
	}
	unlock()
	hold("a")()
}
