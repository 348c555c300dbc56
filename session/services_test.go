package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func tradingFor(firm string) Terms { return Terms{Firm: firm, Trading: &book.Control{Firm: firm}} }

func (g *gateway) copyFor(firm string) Terms {
	g.keeper.Copy([]config.Session{{CompID: "COPY", Role: config.DropCopy, Firm: firm}})
	synctest.Wait()
	return Terms{Firm: firm, CopyOf: firm}
}

func TestADropCopyThatChangesFirmIsNotResentTheOldFirmsReports(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		alice, bob, copies := g.connectOn("ALICE", tradingFor("A")), g.connectOn("BOB", tradingFor("B")), g.connectOn("COPY", g.copyFor("A"))
		alice.order("sent", 1, 1, 1)
		copies.expect("1 sent 0")
		copies.disconnect()
		alice.order("waiting", 1, 1, 1)

		copies = g.connectOn("COPY", g.copyFor("B"))
		bob.order("b", 1, 1, 1)
		copies.expect("2 b 0")
		v.must(copies.line.Resend(g.ctx, 1, 2))
		copies.expect("1 2", "2 b 0")

		alice.disconnect()
		alice = g.connectOn("ALICE", tradingFor("B"))
		v.must(alice.line.Resend(g.ctx, 1, 1))
		alice.expect("1 sent 0") // a session's own reports stay its own
	})
}

func TestADropCopysChangeCanBeTakenBackBeforeTheShardHasIt(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		g.copyFor("A")
		g = v.start()
		release := g.hold(sequencer.Commands)
		g.copyFor("B")
		terms := g.copyFor("A")
		release()
		g.connectOn("ALICE", tradingFor("A")).order("a", 1, 1, 1)
		g.connectOn("COPY", terms).expect("1 a 0")
	})
}

func TestALogonThatIsTurnedDownDoesNotExtendTheGrace(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		terms := Terms{CancelOnDisconnect: true, Trading: &book.Control{Terms: book.Terms{Grace: 5 * time.Second}}}
		m := g.connectOn("ALICE", terms)
		m.order("a", 1, 1, 1)
		m.disconnect()
		for range 4 {
			time.Sleep(2 * time.Second)
			m = g.connectOn("ALICE", terms)
			m.line.LogOut("MsgSeqNum too low")
			m.disconnect()
		}
		bob := g.connect("BOB")
		bob.order("b", 2, 1, 1)
		bob.expect("1 b 0")
	})
}

func TestALogonJustBeforeAScheduledResetIsNotTakenForIt(t *testing.T) {
	withVenue(t, func(v *venue) {
		g, arrived := v.start(), Now()
		time.Sleep(time.Second)
		m := g.connectOn("ALICE", Terms{Arrived: arrived})
		m.line.Reset()
		m.order("a", 1, 1, 1)
		m.disconnect()
		if in, out := g.connectOn("ALICE", Terms{Arrived: Now(), LastReset: arrived + 1}).line.Numbers(); in != 1 || out != 1 {
			t.Errorf("after the reset, the numbers are %d and %d", in, out)
		}
	})
}

// soleBudget is like the real one in being for one goroutine at a time.
type soleBudget struct {
	Budget
	inside, overlaps atomic.Int32
}

func (b *soleBudget) Resending(context.Context) error {
	if b.inside.Add(1) > 1 {
		b.overlaps.Add(1)
	}
	time.Sleep(time.Millisecond)
	b.inside.Add(-1)
	return nil
}

func TestResendsAndMarketDataTakeTurnsAtTheBudget(t *testing.T) {
	budget := &soleBudget{}
	line := &Line{terms: Terms{Budget: budget}}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { _ = line.Charge(t.Context(), 20*resendBlock) })
	}
	if both.Wait(); budget.overlaps.Load() > 0 {
		t.Error("both asked the budget at once")
	}
}

func TestOneShardsRefusalOfAMassStatusIsAMessageOfItsOwn(t *testing.T) {
	request := book.RequestID{MsgSeqNum: 1}
	s := &Session{position: record.Position{Gatherings: []record.Gathering{{RequestID: request, Shards: 2}}}}
	var m massAnswers
	told := append(m.settle(s, &book.Event{Kind: book.MassReported, Request: request, Reason: book.Throttled}),
		m.settle(s, &book.Event{Kind: book.StatusReported, Mass: true, Request: request, Count: 3})...)
	if len(told) != 2 || told[0].Kind != book.StatusReported || told[0].Reason != 0 || told[0].Request == request ||
		told[1].Kind != book.MassReported || told[1].Reason != book.Throttled || told[1].Count != 3 {
		t.Errorf("the member is told %+v", told)
	}
}

func TestABustFindsAnOldTradeOfOrdersSinceReplacedAndForgotten(t *testing.T) {
	withVenue(t, func(v *venue) {
		g := v.start()
		alice, bob := g.connect("ALICE"), g.connect("BOB")
		alice.order("a", 2, 10, 5)
		bob.order("b", 1, 4, 5)
		alice.request("G", "11=a2 41=a 54=2 38=12 40=2 44=8")
		bob.order("c", 1, 8, 8)
		// Ticks from tomorrow spare the wait. Each is a record, which makes the history long.
		for range book.StandardBounds().GraceTicks + 2 {
			g.keeper.sequence(0, record.AppendCommand(nil, &book.Command{Kind: book.Tick, Epoch: 1, Time: Now() + book.Time(24*time.Hour)}))
			synctest.Wait()
		}
		alice.read()
		bob.read()
		alice.request("H", "11=a2 54=2")
		if got := alice.read(58); !slices.Equal(got, []string{"UNKNOWN_ORDER"}) {
			t.Fatalf("the order is still known: %q", got)
		}

		bust := func(id book.TradeID) error {
			_, err := g.keeper.Operate(g.ctx, book.Command{Kind: book.Bust, Control: &book.Control{TradeID: id}})
			return err
		}
		v.must(errors.Join(bust(1), bust(2)))
		if got := fmt.Sprintf("%q", append(alice.read(11, 150, 38, 32, 14, 6), bob.read(11, 150, 32, 14)...)); got != `["a2 H 12 4 8 8" "a2 H 12 8 0 0" "b H 4 0" "c H 8 0"]` {
			t.Errorf("the busts are %s", got)
		}
		for _, id := range []book.TradeID{0, 3, 1<<64 - 1} {
			if err := bust(id); !errors.Is(err, Refusal{book.UnknownTrade}) {
				t.Errorf("trade %d: %v", id, err)
			}
		}
	})
}
