package logtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"fixvenue/sequencer"
)

var cases = []struct {
	name  string
	check func(*testing.T, *subject)
}{
	{"records keep their order", order},
	{"streams are separate", isolation},
	{"concurrent appenders and readers see one order", concurrency},
	{"a read stops at its limit", limits},
	{"a read at the end waits for a record", waiting},
	{"a cancelled call returns the context's error", cancellation},
	{"sizes run from zero to MaxRecord", sizes},
	{"what does not exist is a final error", outside},
	{"records outlive a reopening with more shards", reopening},
	{"fewer shards are refused", shrinking},
}

var (
	journal  = sequencer.Stream{Topic: sequencer.Journal}
	commands = sequencer.Stream{Topic: sequencer.Commands, Shard: 1}
)

// settle gives a call that should wait the time to start waiting. No result depends on its being enough.
const settle = 50 * time.Millisecond

func order(t *testing.T, s *subject) {
	if end, err := s.End(t.Context(), journal); end != 0 || err != nil {
		t.Fatalf("an empty stream ends at %d, %v", end, err)
	}
	want := Append(t, s, journal, Records("r", 50, 100)...)
	for i := 1; i < len(want); i++ {
		if want[i].Offset <= want[i-1].Offset {
			t.Fatalf("offset %d follows %d", want[i].Offset, want[i-1].Offset)
		}
	}
	Expect(t, s, journal, want)
	if err := s.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	Expect(t, s, journal, want)
	if end, err := s.End(t.Context(), journal); end != want[49].Offset+1 || err != nil {
		t.Fatalf("the stream ends at %d, %v; its last record is at %d", end, err, want[49].Offset)
	}
}

func isolation(t *testing.T, s *subject) {
	want := map[sequencer.Stream][]sequencer.Record{}
	for round := range 3 {
		for i, stream := range sequencer.Streams(2) {
			want[stream] = append(want[stream], Append(t, s, stream, Records(fmt.Sprint(stream, round), i%3, 300)...)...)
		}
	}
	for stream, records := range want {
		Expect(t, s, stream, records)
	}
}

func concurrency(t *testing.T, s *subject) {
	const writers, each = 6, 40
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	written := make([][]sequencer.Record, writers)
	followed := make([][]sequencer.Record, 3)
	var group sync.WaitGroup
	for w := range written {
		group.Go(func() {
			for _, data := range Records(fmt.Sprint(w, "-"), each, 5000) {
				offset, err := s.Append(ctx, commands, data)
				if err = cmp.Or(err, s.Flush(ctx)); err != nil {
					cancel(err)
					return
				}
				written[w] = append(written[w], sequencer.Record{Offset: offset, Data: data})
			}
		})
	}
	for r := range followed {
		group.Go(func() {
			for next := sequencer.Offset(0); len(followed[r]) < writers*each; {
				records, err := s.Read(ctx, commands, next, 1+r*20_000)
				if err != nil {
					cancel(err)
					return
				}
				followed[r] = append(followed[r], records...)
				next = records[len(records)-1].Offset + 1
			}
		})
	}
	group.Wait()
	if err := context.Cause(ctx); err != nil {
		t.Fatal(err)
	}
	byOffset := func(a, b sequencer.Record) int { return cmp.Compare(a.Offset, b.Offset) }
	for w, records := range written {
		if !slices.IsSortedFunc(records, byOffset) {
			t.Errorf("writer %d's records are out of order", w)
		}
	}
	want := slices.SortedFunc(slices.Values(slices.Concat(written...)), byOffset)
	for _, got := range followed {
		same(t, got, want)
	}
}

func limits(t *testing.T, s *subject) {
	want := Append(t, s, journal, Records("r", 10, 1000)...)
	for range 2 {
		for _, c := range []struct{ limit, most int }{{0, 1}, {1, 1}, {1000, 1}, {1001, 2}, {2500, 3}, {1 << 20, 7}} {
			got, err := s.Read(t.Context(), journal, want[3].Offset, c.limit)
			if err != nil || len(got) < 1 || len(got) > c.most || (c.most == 7 && len(got) == 1) {
				t.Fatalf("limit %d gave %d records, %v; want up to %d", c.limit, len(got), err, c.most)
			}
			same(t, got, want[3:3+len(got)])
		}
		s.reopen(t, 2)
	}
}

type answer struct {
	records []sequencer.Record
	err     error
}

// startRead returns once a Read of an empty stream has been waiting for a while.
func startRead(ctx context.Context, t *testing.T, log Log, stream sequencer.Stream) <-chan answer {
	t.Helper()
	answered := make(chan answer, 1)
	go func() {
		records, err := log.Read(ctx, stream, 0, 1)
		answered <- answer{records, err}
	}()
	select {
	case a := <-answered:
		t.Fatalf("a read of an empty stream returned %v, %v", a.records, a.err)
	case <-time.After(settle):
	}
	return answered
}

func waiting(t *testing.T, s *subject) {
	first, second := startRead(t.Context(), t, s, commands), startRead(t.Context(), t, s, commands)
	Expect(t, s, journal, Append(t, s, journal, []byte("elsewhere")))
	want := Append(t, s, commands, []byte("awaited"))
	for _, a := range []answer{<-first, <-second} {
		if a.err != nil {
			t.Fatal(a.err)
		}
		same(t, a.records, want)
	}

	orphan := startRead(t.Context(), t, s, sequencer.Stream{Topic: sequencer.Events})
	closed := s.Log
	s.close(t)
	if a := <-orphan; !Final(a.err) {
		t.Errorf("a read that was waiting at Close returned %v, want a final error", a.err)
	}
	if _, err := closed.Append(t.Context(), journal, []byte("late")); !Final(err) {
		t.Errorf("an append after Close returned %v, want a final error", err)
	}
}

func cancellation(t *testing.T, s *subject) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answered := startRead(ctx, t, s, journal)
	cancel()
	_, appendErr := s.Append(ctx, journal, []byte("never"))
	_, endErr := s.End(ctx, journal)
	for call, err := range map[string]error{"Read": (<-answered).err, "Append": appendErr, "End": endErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s returned %v", call, err)
		}
	}
	Expect(t, s, journal, Append(t, s, journal, []byte("afterwards")))
}

func sizes(t *testing.T, s *subject) {
	want := Append(t, s, journal, nil, []byte{}, []byte{0})
	want = append(want, Append(t, s, journal, Records("big", 3, sequencer.MaxRecord)...)...)
	if _, err := s.Append(t.Context(), journal, make([]byte, sequencer.MaxRecord+1)); !Final(err) {
		t.Fatalf("an oversize append returned %v, want a final error", err)
	}
	want = append(want, Append(t, s, journal, []byte("afterwards"))...)
	Expect(t, s, journal, want)
	s.reopen(t, 2)
	Expect(t, s, journal, want)
}

func outside(t *testing.T, s *subject) {
	last := Append(t, s, journal, []byte("only"))[0].Offset
	unknown := sequencer.Stream{Topic: sequencer.Commands, Shard: 2}
	errs := map[string]error{}
	_, errs["a read beyond the end"] = s.Read(t.Context(), journal, last+2, 1)
	_, errs["a read before zero"] = s.Read(t.Context(), journal, -1, 1)
	_, errs["a read of an unknown stream"] = s.Read(t.Context(), unknown, 0, 1)
	_, errs["an append to an unknown stream"] = s.Append(t.Context(), unknown, []byte("lost"))
	_, errs["the end of an unknown stream"] = s.End(t.Context(), unknown)
	for call, err := range errs {
		if !Final(err) {
			t.Errorf("%s returned %v, want a final error", call, err)
		}
	}
}

func reopening(t *testing.T, s *subject) {
	want := Append(t, s, commands, Records("before", 20, 100)...)
	s.reopen(t, 3)
	added := sequencer.Stream{Topic: sequencer.Events, Shard: 2}
	Expect(t, s, added, nil)
	wantAdded := Append(t, s, added, Records("added", 5, 100)...)
	want = append(want, Append(t, s, commands, Records("after", 20, 100)...)...)
	s.reopen(t, 3)
	Expect(t, s, commands, want)
	Expect(t, s, added, wantAdded)
}

func shrinking(t *testing.T, s *subject) {
	want := Append(t, s, commands, []byte("kept"))
	s.close(t)
	if _, err := s.open(sequencer.Streams(1)); !Final(err) {
		t.Fatalf("opening with fewer shards returned %v, want a final error", err)
	}
	s.reopen(t, 2)
	Expect(t, s, commands, want)
}
