package session

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func TestNothingIsSequencedOrSentBeforeTheJournalHasIt(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		m := g.connect("ALICE")
		commands := sequencer.Stream{Topic: sequencer.Commands}
		before := len(v.log.Records(commands))
		release := g.hold(sequencer.Journal)
		m.order("a", 1, 1, 1)
		m.heartbeat()
		m.expect()
		if len(v.log.Records(commands)) != before {
			t.Error("the order was sequenced")
		}
		release()
		m.expect("1", "2 a 0")
	})
}

func TestEachRequestIsAnsweredOnceAfterACrash(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		m := g.connect("ALICE")
		m.order("answered", 1, 1, 1)
		m.line.SetReporting(false)
		m.order("sequenced", 1, 1, 1)
		g.hold(sequencer.Commands)
		m.order("taken", 1, 1, 1)
		m.request("F", "11=cancel 41=answered 54=1")
		g.hold(sequencer.Journal)
		m.order("lost", 1, 1, 1)
		m.expect("1 answered 0")
		g.kill()

		// The next two owners die too, one before its fence reaches the shard and one after.
		for _, fenced := range []bool{false, true} {
			if g = v.start(); !fenced {
				g.hold(sequencer.Commands)
			}
			v.must(g.keeper.OwnAll(g.ctx, nil))
			time.Sleep(time.Second)
			g.kill()
		}

		m = v.start().connect("ALICE")
		m.expect("2 sequenced 0", "3 taken 8 NOT_PROCESSED", "4 cancel 4")
		if in, _ := m.line.Numbers(); in != 5 {
			t.Errorf("the next inbound number is %d, and not that of the lost order", in)
		}
		m.request("D", "11=taken 54=1 38=1 40=2 44=1 97=Y")
		m.expect("5 taken I NOT_PROCESSED")
	})
}

func TestADeposedGatewayChangesNothing(t *testing.T) {
	withVenue(t, func(v *venue) {
		old := v.start()
		paused := old.connect("ALICE")
		releaseCommands := old.hold(sequencer.Commands)
		paused.order("a", 1, 1, 1)
		releaseJournal := old.hold(sequencer.Journal)
		paused.order("b", 1, 1, 1)
		paused.heartbeat()

		m := v.start().connect("ALICE")
		m.expect("1 a 8 NOT_PROCESSED")
		releaseCommands()
		releaseJournal()
		if err := <-paused.pumped; !errors.Is(err, ErrDeposed) {
			t.Errorf("the old line ended with %v", err)
		}
		paused.expect()
		m.order("sell", 2, 1, 1)
		m.expect("2 sell 0")

		m.disconnect()
		m = old.connect("ALICE") // the old gateway can take it back
		m.order("c", 1, 1, 1)
		m.expect("3 c 0", "4 c F", "5 sell F")
	})
}

func TestAResendReadsLittleMoreThanItsRange(t *testing.T) {
	withVenue(t, func(v *venue) {
		const count = 3000
		g := v.start()
		m := g.connect("ALICE")
		for i := range 100 {
			m.order(fmt.Sprint("old", i), 1, 1, 1)
		}
		m.line.Reset()
		isReport := func(seq int) bool { return seq%5 > 1 }
		for seq := 1; seq <= count; seq++ {
			if isReport(seq) {
				m.order(strconv.Itoa(seq), 1, 1, 1)
			} else {
				m.heartbeat()
			}
		}
		g.kill()

		m = v.start().connect("ALICE")
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 200 {
			first := 1 + random.IntN(count)
			last := min(count, first+random.IntN(10))
			if i == 0 {
				first, last = 1, count
			}
			var want []string
			for seq := first; seq <= last; seq++ {
				if isReport(seq) {
					want = append(want, fmt.Sprintf("%d %d 0", seq, seq))
					continue
				}
				from := seq
				for seq < last && !isReport(seq+1) {
					seq++
				}
				want = append(want, fmt.Sprintf("%d %d", from, seq+1))
			}
			before, trips := v.log.Reads(), v.log.Trips()
			v.must(m.line.Resend(m.ctx, uint64(first), uint64(last)))
			m.expect(want...)
			if trips = v.log.Trips() - trips; trips > 100+(last-first)/20 {
				t.Fatalf("resending %d to %d made %d trips to the log", first, last, trips)
			}
			if reads := v.log.Reads() - before; reads > 100+2*(last-first) {
				t.Fatalf("resending %d to %d read %d records", first, last, reads)
			}
		}
	})
}

func TestAResendPassesOverSectionsThatSentNothing(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		m := g.connect("ALICE")
		g.hold(sequencer.Commands)
		m.heartbeat()
		for i := range 900 {
			m.order(strconv.Itoa(i), 1, 1, 1)
		}
		m.heartbeat()
		before := v.log.Reads()
		v.must(m.line.Resend(m.ctx, 1, 2))
		if m.expect("1", "2", "1 3"); v.log.Reads()-before > 100 {
			t.Errorf("it read %d records", v.log.Reads()-before)
		}
	})
}

func TestAMissingMessageFailsTheResend(t *testing.T) {
	withVenue(t, func(v *venue) {
		m := v.start().connect("ALICE")
		m.order("a", 1, 1, 1)
		m.line.lock()
		m.line.session.position.NextOut++
		m.line.session.unlock()
		m.heartbeat()
		m.read()
		if err := m.line.Resend(m.ctx, 1, 3); err == nil || err.Error() != "message 2 to ALICE is missing from the journal" {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnAbsentMemberCostsBoundedMemoryAndMissesNothing(t *testing.T) {
	withVenue(t, func(v *venue) {
		const fills, between = 2 * maxParcels, 4
		g := v.start()
		alice, bob := g.connect("ALICE"), g.connect("BOB")
		alice.order("a", 2, fills, 10)
		alice.disconnect()
		for i := range fills {
			bob.order(fmt.Sprint("take", i), 1, 1, 10)
			for j := range between * (i % 8 / 7) * 8 { // fills come in clusters
				bob.order(fmt.Sprint("rest", i, "-", j), 1, 1, 1)
			}
		}
		g.kill()

		before := v.log.Reads()
		g = v.start()
		if reads := v.log.Reads() - before; reads > 1000 {
			t.Errorf("starting from a checkpoint read %d records", reads)
		}
		f := g.keeper.feeds[0]
		f.mu.Lock()
		if parcels := len(f.Mailboxes["ALICE"].Parcels); parcels > maxParcels || len(f.Mailboxes["BOB"].Parcels) > 0 {
			t.Errorf("the mailboxes have %d and %d parcels", parcels, len(f.Mailboxes["BOB"].Parcels))
		}
		f.mu.Unlock()

		before = v.log.Reads()
		got := g.connect("ALICE").read(14)
		for i, cumQty := range got {
			if cumQty != strconv.Itoa(i+1) {
				t.Fatalf("fill %d has CumQty %s", i+1, cumQty)
			}
		}
		if reads := v.log.Reads() - before; len(got) != fills || reads > fills*5/4 {
			t.Errorf("%d fills, from %d records", len(got), reads)
		}
	})
}

func TestARefusalLeavesTheSessionAlone(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		m := g.connect("ALICE")
		m.order("a", 1, 1, 1)
		before := len(v.log.Records(journalStream))
		v.must(g.keeper.Note(g.ctx, []byte("ALICE"), record.Entry{Kind: record.Sent, MsgSeqNum: 1, Data: build("35=5 34=1")}))
		if len(v.log.Records(journalStream)) != before+1 {
			t.Error("the refusal is not in the journal yet")
		}
		m.order("b", 1, 1, 1)
		v.must(m.line.Resend(m.ctx, 1, 2))
		m.expect("1 a 0", "2 b 0", "1 a 0", "2 b 0")
	})
}

func TestAJournalOrADiskThatHangsSendsNothingAndIsNoticed(t *testing.T) {
	for _, what := range []sequencer.Topic{sequencer.Journal, flushes} {
		withVenue(t, func(v *venue) {
			g := v.start()
			m := g.connect("ALICE")
			time.Sleep(time.Minute)
			healthy := g.keeper.Stall()
			release := g.hold(what)
			m.heartbeat()
			time.Sleep(time.Minute)
			if stalled := g.keeper.Stall(); healthy > time.Second || stalled < time.Minute {
				t.Errorf("stall: %s when healthy, %s with %s held", healthy, stalled, what)
			}
			m.expect()
			release()
			m.expect("1")
		})
	}
}

func TestALateShardIsNotWaitedForAndItsRefusalsStand(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		m := g.connect("ALICE")
		g.hold(sequencer.Commands)
		for i := range 1000 {
			m.order(strconv.Itoa(i), 1, 1, 1)
		}
		if credit := m.line.Credit(m.ctx, 900*time.Millisecond); credit != 0 {
			t.Errorf("at the limit, with answers a little late, the credit is %d", credit)
		}
		time.Sleep(200 * time.Millisecond)
		if credit := m.line.Credit(m.ctx, 0); credit != 1000 {
			t.Errorf("with the shard late, the credit is %d", credit)
		}
		m.order("over", 1, 1, 1)
		m.request("F", "11=cancel 41=0 54=1")
		m.expect("1 over 8 SHARD_UNAVAILABLE")
		for range 3000 {
			m.heartbeat()
		}
		g.kill()

		g = v.start()
		before := v.log.Reads()
		m = g.connect("ALICE")
		if answers, reads := len(m.read()), v.log.Reads()-before; answers != 1001 || reads > 2000 {
			t.Errorf("%d answers, after reading %d records", answers, reads)
		}
		m.request("D", "11=over 54=1 38=1 40=2 44=1 97=Y")
		m.expect("4003 over 8 NOT_PROCESSED")
	})
}

func TestASlowReaderDoesNotMakeItsShardLate(t *testing.T) {
	withVenue(t, func(v *venue) {
		m := v.start().connect("ALICE")
		m.line.SetReporting(false)
		for i := range 1000 {
			m.order(strconv.Itoa(i), 1, 1, 1)
		}
		time.Sleep(time.Minute)
		m.order("last", 1, 1, 1)
		m.line.SetReporting(true)
		if got := m.read(150); len(got) != 1001 || slices.Contains(got, "8") {
			t.Errorf("%d answers; rejects: %t", len(got), slices.Contains(got, "8"))
		}
	})
}
