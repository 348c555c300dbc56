package book_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"sync"
	"testing"

	"fixvenue/book"
)

// Each image is written while its market trades on, and compared with a market that stopped at the same command.
func TestSnapshotPlusTailEqualsReplay(t *testing.T) {
	const rounds, perRound = 8, 1500
	seed := newSeed(t)
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			g := seeded(seed, s.prices, s.rarity)
			whole, resumed := book.NewBounded(shard, s.bounds), book.NewBounded(shard, s.bounds)
			for round := range rounds {
				want := resumed.Freeze()
				wantData, wantHash := snapshot(t, want), want.Hash()
				image := whole.Freeze()
				var (
					wg   sync.WaitGroup
					data []byte
					hash uint64
				)
				wg.Go(func() { data = snapshot(t, image) })
				wg.Go(func() { hash = image.Hash() })

				resumed = restore(t, wantData)
				for range perRound {
					cmd := g.next()
					if got, want := detach(resumed.Apply(&cmd, nil)), g.saw(detach(whole.Apply(&cmd, nil))); !reflect.DeepEqual(got, want) {
						t.Errorf("after a restore, %+v gave\n%+v, want\n%+v", cmd, got, want)
						break
					}
				}
				wg.Wait()
				if !bytes.Equal(data, wantData) || hash != wantHash || image.Hash() != hash || whole.Size() != resumed.Size() {
					t.Fatalf("round %d: the replayed and the restored market differ", round)
				}
			}
		})
	}
}

func TestHash(t *testing.T) {
	const a, b = "A new a buy 5@10", "B new b buy 5@10"
	hash := func(lines []string) uint64 {
		market := book.New(0)
		for _, line := range append([]string{"- list"}, lines...) {
			cmd := parseCommand(t, line, 0)
			market.Apply(&cmd, nil)
		}
		return market.Freeze().Hash()
	}
	for _, c := range []struct {
		name        string
		left, right []string
		equal       bool
	}{
		{"ignores the order of listing", []string{"- list sym=P", "- list sym=Q"}, []string{"- list sym=Q", "- list sym=P"}, true},
		{"ignores who came first", []string{"A logon", a, b}, []string{"B logon", a, b}, true},
		{"ignores a session with nothing", []string{"C logon"}, []string{"- list sym=X"}, true},
		{"sees the event count", nil, []string{"- tick"}, false},
		{"sees the day", []string{"- tick"}, []string{"- tick at=24h"}, false},
		{"sees a memo", []string{a}, []string{a + " memo=m"}, false},
		{"sees post-only", []string{a}, []string{a + " post-only"}, false},
		{"sees cancel on disconnect", []string{"A logon"}, []string{"A logon cancel-on-disconnect"}, false},
		{
			"sees time priority alone",
			[]string{a, b, "A replace c orig=a 5@10", "B replace d orig=b 5@10"},
			[]string{a, b, "B replace d orig=b 5@10", "A replace c orig=a 5@10"},
			false,
		},
	} {
		if equal := hash(c.left) == hash(c.right); equal != c.equal {
			t.Errorf("%s: equal = %t", c.name, equal)
		}
	}
}

// disk takes a limited number of bytes.
type disk struct{ room, largestWrite int }

func (d *disk) Write(p []byte) (int, error) {
	d.largestWrite = max(d.largestWrite, len(p))
	n := min(len(p), d.room)
	if d.room -= n; n < len(p) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

func TestWriteToStreamsAndReportsAFullDisk(t *testing.T) {
	d := newDriver(book.StandardBounds())
	mixed(d, 20_000)
	for _, room := range []int{0, 100, 500_000} {
		w := &disk{room: room}
		if n, err := d.market.Freeze().WriteTo(w); n != int64(room) || !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("with room for %d, WriteTo = %d, %v", room, n, err)
		}
		if w.largestWrite > 70<<10 {
			t.Errorf("a write of %d bytes", w.largestWrite)
		}
	}
}

func TestStreamingInBatchesEqualsApplyingOneByOne(t *testing.T) {
	seed := newSeed(t)
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			g := seeded(seed, s.prices, s.rarity)
			single, batched := book.NewBounded(shard, s.bounds), book.NewBounded(shard, s.bounds)
			for round := range 40 {
				image, hash := batched.Freeze(), single.Freeze().Hash()
				var got, want []book.Event
				cmds := make([]book.Command, g.intN(3*book.ReadAhead))
				for i := range cmds {
					cmds[i] = g.next()
					want = append(want, g.saw(detach(single.Apply(&cmds[i], nil)))...)
				}
				batched.StreamAll(cmds, func(events []book.Event) { got = append(got, detach(events)...) })
				if !reflect.DeepEqual(got, want) || image.Hash() != hash {
					t.Fatalf("round %d: the events or the image differ", round)
				}
			}
		})
	}
}
