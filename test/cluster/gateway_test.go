//go:build cluster

package cluster

import (
	"errors"
	"io"
	"slices"
	"testing"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func testOneLogon(t *testing.T, under *services.Services) {
	r := newRig(t, sandbox.Options{Services: under}, sandbox.Pairs())
	a, b := r.Node("gw1"), r.Node("gw2")
	crowd := trader.Gather(r.ctx, r.Traders(1, patient)[0])
	r.must(crowd.Trade(r.ctx, 50))
	r.must(crowd.Settle(r.ctx))
	r.expect(1, "client --session ALICE --connect "+b.FIX+" buy 1 STOCK0 @ 1", "already logged on")

	for range 2 {
		r.must(crowd.Trade(r.ctx, 50))
		r.must(crowd[0].Hop(r.ctx))
	}
	r.must(a.Terminate(r.ctx))
	r.must(crowd.Trade(r.ctx, 50))
	history := r.audit(crowd)[0]
	var route []string
	for _, c := range history.Connections {
		if c.LoggedOn != 0 {
			route = append(route, c.Gateway+" "+c.Reason)
		}
	}
	if want := []string{a.FIX + " ", b.FIX + " ", a.FIX + " the venue is shutting down", b.FIX + " "}; !slices.Equal(route, want) {
		t.Errorf("ALICE went by %q, want %q", route, want)
	}
}

func testCancelOnDisconnect(t *testing.T, under *services.Services) {
	r := newRig(t, sandbox.Options{Services: under}, sandbox.Pairs())
	dave, lost := r.Traders(1, patient)[3], r.Node("gw2")
	dave.Gateways = []string{lost.FIX}

	// No cutover cancels anything.
	crowd := trader.Gather(r.ctx, dave)
	r.must(crowd.Trade(r.ctx, 200))
	for _, end := range []func(*sandbox.Node) error{(*sandbox.Node).Kill, func(n *sandbox.Node) error { return n.Terminate(r.ctx) }} {
		r.must(crowd.Settle(r.ctx))
		active, _ := r.whole()
		r.must(end(active))
		r.must(crowd.Trade(r.ctx, 50))
		r.must(r.Revive(r.ctx))
	}
	r.must(crowd.Settle(r.ctx))

	// DAVE knows of no other gateway, so it stays away.
	r.must(lost.Kill())
	r.must(crowd[0].AwaitDisconnect(r.ctx))
	histories := crowd.Stop(r.ctx)
	r.report(checker.CheckUnnoticed(histories))
	if len(histories[0].OpenOrders()) == 0 {
		t.Fatal("DAVE left no order to cancel")
	}
	var (
		reader sequencer.EventReader
		event  book.Event
	)
	log, open := r.log(), len(histories[0].OpenOrders())
	err := sequencer.Follow(r.ctx, log, sequencer.Stream{Topic: sequencer.Events}, 0, sequencer.Forever, func(rec sequencer.Record) error {
		events, err := reader.Read(rec)
		for err == nil && len(events) > 0 {
			item, _ := events.Next() // Read has checked the framing
			if err = record.DecodeEvent(item, &event); event.Reason == book.Disconnected {
				open--
			}
		}
		if err == nil && open <= 0 {
			return io.EOF
		}
		return err
	})
	if !errors.Is(err, io.EOF) || open != 0 {
		t.Errorf("%d orders are still open: %v", open, err)
	}
}
