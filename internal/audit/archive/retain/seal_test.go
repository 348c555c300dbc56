package retain_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/must"
)

var (
	key     = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	trusted = []ed25519.PublicKey{key.Public().(ed25519.PublicKey)}
)

func seal(ctx context.Context, source store.Source, now time.Time, today bool) (names []string, err error) {
	err = retain.Seal(ctx, source, retain.Sealing{Key: key, Now: now, Today: today, Sealed: func(f *archive.File) { names = append(names, f.Name()) }})
	return names, err
}

// fingerprint stands for all that a search finds.
func fingerprint(t *testing.T, source store.Source, q store.Query) (string, error) {
	source.IndexDir = t.TempDir()
	s, err := store.Open(t.Context(), source)
	if err != nil {
		return "", err
	}
	sum, entries, events := crc32.NewIEEE(), 0, 0
	err = s.Entries(t.Context(), q, func(e *store.Entry) error {
		entries++
		_, err := sum.Write(e.Data)
		return err
	})
	for shard := 0; shard < s.Shards() && err == nil; shard++ {
		err = s.Events(t.Context(), shard, q, func(*store.Event) error { events++; return nil })
	}
	return fmt.Sprintf("%d entries, %x, %d events", entries, sum.Sum32(), events), errors.Join(err, s.Close())
}

func verdict(t *testing.T, source store.Source, opts verify.Options) string {
	if opts.Keys == nil {
		opts.Keys = trusted
	}
	r := must.Get(verify.Source(t.Context(), source, opts))
	if len(r.Faults) > 0 {
		return r.Faults[0].Error()
	}
	return fmt.Sprint("whole, reconciled ", r.Reconciled)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

// threeDays returns a venue's records, and its archive alone, which is yet to be made.
func threeDays(t *testing.T) (h *storetest.History, live, alone store.Source) {
	h = must.Get(storetest.Write(t.TempDir(), storetest.Plan{Messages: 6000, Shards: 2, SnapshotEvery: 200, Span: 48 * time.Hour}))
	live = store.Source{Config: h.Config}
	return h, live, store.Source{Archive: live.ArchiveDir()}
}

func TestDaysAreSealedOnceAndReadBackAlone(t *testing.T) {
	h, live, alone := threeDays(t)
	expect(t, fmt.Sprint(must.Get(seal(t.Context(), live, h.End, false))), "[000001-2026-03-02.fixarchive 000002-2026-03-03.fixarchive]")
	expect(t, verdict(t, alone, verify.Options{}), "whole, reconciled true")
	midnight := store.Query{To: book.Time(h.End.Truncate(24 * time.Hour).UnixNano())}
	expect(t, must.Get(fingerprint(t, alone, midnight)), must.Get(fingerprint(t, live, midnight)))

	expect(t, fmt.Sprint(must.Get(seal(t.Context(), live, h.End, false))), "[]")
	expect(t, fmt.Sprint(must.Get(seal(t.Context(), live, h.End, true))), "[000003-2026-03-04.fixarchive]")
	expect(t, must.Get(fingerprint(t, alone, store.Query{})), must.Get(fingerprint(t, live, store.Query{})))
	head := must.Get(verify.Head(t.Context(), must.Get(store.Open(t.Context(), live))))
	expect(t, verdict(t, alone, verify.Options{Digests: []verify.Digest{head}}), "whole, reconciled true")
	expect(t, verdict(t, live, verify.Options{}), "whole, reconciled true")

	// The first day reaches the end of its retention.
	must.Do(os.Remove(filepath.Join(alone.Archive, "000001-2026-03-02.fixarchive")))
	if _, err := fingerprint(t, alone, store.Query{}); !errors.As(err, new(*store.PartialError)) {
		t.Fatalf("a search of all time returned %v", err)
	}
	later := store.Query{From: midnight.To}
	expect(t, must.Get(fingerprint(t, alone, later)), must.Get(fingerprint(t, live, later)))
	expect(t, verdict(t, alone, verify.Options{}), "missing")
	expect(t, verdict(t, alone, verify.Options{Partial: true, Digests: []verify.Digest{head}}), "whole, reconciled false")
	replica := must.Get(must.Get(store.Open(t.Context(), alone)).Replica(t.Context(), 1, func(_ book.SeqNum, clock book.Time) bool { return clock < midnight.To }))
	if replica.Market.Size() == 0 || replica.Commands.Clock < midnight.To-book.Time(24*time.Hour) {
		t.Fatalf("the book of the second day's end stands at %d", replica.Commands.Clock)
	}
}

func TestAnInterruptedSealLeavesOnlyWholeFiles(t *testing.T) {
	h, live, alone := threeDays(t)
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := live
	interrupted.Progress = func(p store.Progress) {
		if p.Task == "Checking 2026-03-03" {
			cancel()
		}
	}
	if _, err := seal(ctx, interrupted, h.End, true); !errors.Is(err, context.Canceled) || len(must.Get(os.ReadDir(alone.Archive))) != 1 {
		t.Fatalf("got %v and %v", err, must.Get(os.ReadDir(alone.Archive)))
	}
	must.Do(os.WriteFile(filepath.Join(alone.Archive, "unfinished.tmp"), []byte("left by a power cut"), 0o400))
	expect(t, fmt.Sprint(must.Get(seal(t.Context(), live, h.End, true))), "[000002-2026-03-03.fixarchive 000003-2026-03-04.fixarchive]")
	expect(t, verdict(t, alone, verify.Options{}), "whole, reconciled true")
}

func TestTamperingWithAnArchiveShows(t *testing.T) {
	h, live, alone := threeDays(t)
	path := filepath.Join(alone.Archive, must.Get(seal(t.Context(), live, h.End, true))[1])
	sealed := must.Get(os.ReadFile(path))
	must.Do(os.Chmod(path, 0o600))
	for at := len(sealed) - 1; at >= 0; at -= 1 + (len(sealed)-at)/8 {
		changed := slices.Clone(sealed)
		changed[at] ^= 4
		must.Do(os.WriteFile(path, changed, 0o600))
		expect(t, verdict(t, alone, verify.Options{}), "changed: "+path)
	}
	must.Do(os.WriteFile(path, sealed[:len(sealed)/2], 0o600))
	expect(t, verdict(t, alone, verify.Options{}), path)
	must.Do(os.Remove(path))
	expect(t, verdict(t, alone, verify.Options{}), "the file that comes after 000001-2026-03-02.fixarchive is missing")

	other, otherLive, otherAlone := threeDays(t)
	must.Get(seal(t.Context(), otherLive, other.End, true))
	must.Do(os.WriteFile(path, must.Get(os.ReadFile(filepath.Join(otherAlone.Archive, filepath.Base(path)))), 0o600))
	expect(t, verdict(t, alone, verify.Options{}), "it was not sealed after")
	stranger, _, _ := ed25519.GenerateKey(nil)
	expect(t, verdict(t, otherAlone, verify.Options{Keys: []ed25519.PublicKey{stranger}}), "not signed with a trusted key")

	live.Archive = otherAlone.Archive
	expect(t, verdict(t, live, verify.Options{}), "another venue's")
	_, err := retain.Prune(t.Context(), live, trusted, true)
	expect(t, fmt.Sprint(err), "another venue's")
}
