package standby

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"fixvenue/book"
)

func TestEveryEngineKnowsTheCutoversEvenAfterARestart(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		s.trade(1)
		s.must(b.Succeed(s.Context(), 1))
		s.trade(1)
		b.kill()
		s.trade(1)
		time.Sleep(200 * time.Millisecond)
		s.trade(300) // enough for a snapshot
		a.kill()
		time.Sleep(time.Hour)
		c := s.start()
		if c.Status().Seq == 0 {
			s.Fatal("there was no snapshot")
		}
		s.must(c.TakeOver(s.Context()))
		d := s.start()
		synctest.Wait()

		want := History{
			Cutovers: []Cutover{
				{Epoch: 1, To: a.Name, Cause: Start},
				{Epoch: 2, From: a.Name, To: b.Name, Cause: Rotation},
				{Epoch: 3, From: b.Name, To: a.Name, Cause: Failover, Gap: 120 * time.Millisecond},
				{Epoch: 4, From: a.Name, To: c.Name, Cause: Start, Gap: time.Hour},
			},
			Counts: map[Cause]uint64{Start: 2, Rotation: 1, Failover: 1},
		}
		withinALook := cmp.Comparer(func(a, b time.Duration) bool { return (a - b).Abs() <= lookEvery })
		for _, r := range []*replica{c, d} {
			if diff := cmp.Diff(want, r.History(), cmpopts.IgnoreFields(Cutover{}, "Time"), withinALook); diff != "" {
				s.Errorf("%s:\n%s", r.Name, diff)
			}
		}
	})
}

func TestTheHistoryIsBoundedAndInOrderOfEpoch(t *testing.T) {
	var h History
	for epoch := book.Epoch(2); epoch <= 300; epoch += 2 {
		h.add(Cutover{Epoch: epoch, Cause: Rotation}, epoch-1)
		h.add(Cutover{Epoch: epoch - 1, Cause: Rotation}, epoch-2)
	}
	for i, c := range h.Cutovers {
		if c.Epoch != book.Epoch(201+i) {
			t.Fatalf("cutover %d has epoch %d", i, c.Epoch)
		}
	}
	if len(h.Cutovers) != MaxCutovers || h.Counts[Rotation] != 300 {
		t.Errorf("%d kept of %d", len(h.Cutovers), h.Counts[Rotation])
	}
}

func TestTheStatusShowsLagAndAgreementWithoutTouchingTheLog(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		s.trade(5)
		b.link.Pause(true)
		time.Sleep(10*time.Second + time.Millisecond)
		records := len(s.log.Records(commandsStream))
		if active, late := a.Status(), b.Status(); active.Behind != 0 || late.Behind < 8*time.Second || late.Agreed >= active.Agreed {
			s.Errorf("active %+v, paused %+v", active, late)
		}
		if len(s.log.Records(commandsStream)) != records {
			s.Error("a status appended a command")
		}
		b.link.Pause(false)
		time.Sleep(time.Second)
		want := a.Status()
		if want.Active = false; b.Status() != want || want.Waiting != 0 {
			s.Errorf("got %+v, want %+v", b.Status(), want)
		}
	})
}
