package kafkalog

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

func TestTheEchoAnswersOnlyForAFreshRunOfOurOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var e echo
		add := func(from, to sequencer.Offset, size int) {
			for offset := from; offset < to; offset++ {
				e.add(sequencer.Record{Offset: offset, Data: make([]byte, size)})
			}
		}
		expect := func(why string, from sequencer.Offset, wait time.Duration, want ...sequencer.Offset) {
			t.Helper()
			var got []sequencer.Offset
			start := time.Now()
			for _, rec := range e.read(t.Context(), from, 20) {
				got = append(got, rec.Offset)
			}
			if !slices.Equal(got, want) || time.Since(start) != wait {
				t.Errorf("%s: got %v after %s, want %v after %s", why, got, time.Since(start), want, wait)
			}
		}
		add(0, 15, 10)
		expect("a short run", 5, 0)
		add(15, 16, 10)
		expect("a long run", 5, 0, 5, 6)
		expect("offset zero", 0, 0)
		time.AfterFunc(time.Millisecond, func() { add(16, 17, 10) })
		expect("the next append", 16, time.Millisecond, 16)
		expect("silence", 17, echoFor)
		expect("a stale run", 5, 0)
		add(17, 18, 10)
		time.AfterFunc(time.Millisecond, func() { add(19, 20, 10) })
		expect("another writer's record", 18, time.Millisecond)
		add(20, 60, maxEcho/4)
		expect("what no longer fits", 55, 0)
		expect("what still fits", 56, 0, 56)
	})
}

func TestAWriterReadsAnothersRecordsAmongItsOwn(t *testing.T) {
	_, cfg := fake(t)
	ours, theirs := start(t, cfg), start(t, cfg)
	var want, got []sequencer.Record
	followed := make(chan error)
	go func() {
		followed <- sequencer.Follow(t.Context(), ours, journal, 0, 5*(2*echoAfter+1), func(rec sequencer.Record) error {
			got = append(got, rec)
			return nil
		})
	}()
	for range 5 {
		want = append(want, logtest.Append(t, ours, journal, logtest.Records("ours", 2*echoAfter, 20)...)...)
		want = append(want, logtest.Append(t, theirs, journal, logtest.Records("theirs", 1, 20)...)...)
	}
	if err := <-followed; err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
