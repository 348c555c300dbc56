package store_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"fixvenue/book/internal/store"
)

func TestIndexFindsWhatItHoldsThroughGrowthAndChurn(t *testing.T) {
	hasher := store.NewHasher()
	for name, hash := range map[string]func(store.Ref) uint32{
		"runs":       func(r store.Ref) uint32 { return hasher.Number(uint64(r)) },
		"scattered":  func(r store.Ref) uint32 { return hasher.Number(uint64(r) << 8) },
		"collisions": func(r store.Ref) uint32 { return hasher.Number(uint64(r) / 20 << 8) },
	} {
		t.Run(name, func(t *testing.T) {
			var index store.Index
			held := make([]bool, 40_000)
			rng := rand.New(rand.NewPCG(1, 2))
			for range 200_000 {
				r := store.Ref(1 + rng.IntN(len(held)-1))
				if found := slices.Collect(index.Matches(hash(r))); slices.Contains(found, r) != held[r] {
					t.Fatalf("the matches of %d are %d, and held is %t", r, found, held[r])
				}
				if held[r] = !held[r]; held[r] {
					index.Add(hash(r), r, hash)
				} else {
					index.Remove(hash(r), r)
				}
			}
		})
	}
}

func TestNumbersFindsWhatItHoldsAsBlocksComeAndGo(t *testing.T) {
	numbers, rng := store.NewNumbers(), rand.New(rand.NewPCG(1, 2))
	held := []store.Ref{0}
	for number := 1; number < 50_000; number++ {
		held = append(held, store.Ref(number))
		numbers.Add(uint64(number), held[number])
		for range 4 {
			if old := number - rng.IntN(min(number, 100)); held[old] != 0 {
				held[old] = 0
				numbers.Remove(uint64(old))
			}
		}
	}
	for number, want := range append(held, 0) {
		if got := numbers.Find(uint64(number)); got != want {
			t.Fatalf("Find(%d) = %d, want %d", number, got, want)
		}
	}
}

func TestFrozenSlabKeepsItsRecords(t *testing.T) {
	var slab store.Slab[store.Ref]
	for range 1000 {
		r, record := slab.Alloc()
		*record = r
	}
	frozen := slab.Freeze()
	for r := store.Ref(1); r <= 1000; r++ {
		slab.Free(r)
		reused, record := slab.Alloc()
		*record = 0
		if reused != r || *slab.At(r) != 0 || *frozen.At(r) != r {
			t.Fatalf("place %d was reused as %d, holds %d, and is frozen as %d", r, reused, *slab.At(r), *frozen.At(r))
		}
	}
}

func TestFrozenTextsOfEveryLengthKeepTheirBytes(t *testing.T) {
	var texts store.Texts
	var added []store.Text
	for n := range store.MaxText + 1 {
		added = append(added, texts.Add(bytes.Repeat([]byte{byte(n)}, n)))
	}
	frozen := texts.Freeze()
	for n, text := range added {
		texts.Free(text)
		if reused := texts.Add(make([]byte, n)); reused != text || !bytes.Equal(texts.Bytes(text), make([]byte, n)) {
			t.Fatalf("length %d: place %d was reused as %d, and holds %q", n, text, reused, texts.Bytes(text))
		}
		if got := frozen.Bytes(text); !bytes.Equal(got, bytes.Repeat([]byte{byte(n)}, n)) {
			t.Fatalf("length %d is frozen as %q", n, got)
		}
	}
}

func TestQueuesKeepOrderAcrossChunks(t *testing.T) {
	var (
		queues store.Queues
		queue  [2]store.Queue
		want   [2][]store.Ref
	)
	rng := rand.New(rand.NewPCG(1, 2))
	for r := range store.Ref(20_000) {
		i := rng.IntN(2)
		if len(want[i]) > 0 && rng.IntN(2) == 0 {
			if got := queues.Pop(&queue[i]); got != want[i][0] {
				t.Fatalf("Pop = %d, want %d", got, want[i][0])
			}
			want[i] = want[i][1:]
		} else {
			queues.Push(&queue[i], r)
			want[i] = append(want[i], r)
		}
		if got := slices.Collect(queues.All(queue[i])); !slices.Equal(got, want[i]) || queue[i].Len() != len(got) {
			t.Fatalf("queue = %v with Len %d, want %v", got, queue[i].Len(), want[i])
		}
	}
}
