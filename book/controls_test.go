package book_test

import (
	"fmt"
	"slices"
	"testing"

	"fixvenue/book"
)

// say applies a line of a transcript.
func (p *pair) say(format string, values ...any) []book.Event {
	return p.apply(parseCommand(p.t, fmt.Sprintf(format, values...), 0))
}

func TestAWatchLapsesUnlessRenewed(t *testing.T) {
	p := newPair(t, book.StandardBounds())
	p.say("- list")
	p.say("- watch")
	p.say("- tick")
	p.say("- renew")
	for tick := 1; tick <= book.WatchTicks; tick++ {
		if lapsed := p.say("- tick")[0].Kind == book.Unwatched; lapsed != (tick == book.WatchTicks) {
			t.Fatalf("at tick %d, lapsed = %t", tick, lapsed)
		}
	}
	if events := p.say("A new a buy 1@1"); len(events) != 1 {
		t.Errorf("an order still gives %+v", events)
	}
}

func TestAStopLooksOnlySoFarAhead(t *testing.T) {
	for qty, want := range map[int]book.OrdStatus{book.MaxLookAhead: book.StatusFilled, book.MaxLookAhead + 1: book.StatusCanceled} {
		p := newPair(t, book.StandardBounds())
		p.say("- list collar=100")
		for i := range book.MaxLookAhead + 2 {
			p.say("A new o%d sell 1@10", i)
		}
		p.say("B new s buy %d@0 stop stop=10 fok", qty)
		p.say("C new t buy 1@10")
		if e := p.say("B status s")[0]; e.Status != want {
			t.Errorf("a stop for %d ended as %s", qty, formatEvent(&e))
		}
	}
}

func TestViewsOfABook(t *testing.T) {
	p := newPair(t, book.StandardBounds())
	for _, line := range []string{
		"- list", "A new a buy 1@8", "A new b buy 9@9 floor=2", "A new c buy 1@9", "A new d sell MAX@11", "A new e sell MAX@11",
		"A new f sell 1@0 stop stop=5", "A new g buy 1@0 stop stop=30", "A new h buy 1@0 stop stop=20", "- set-state sym= state=halted",
	} {
		p.say("%s", line)
	}
	x := []byte("X")
	var names []string
	for e, shown := range p.market.Resting(x) {
		names = append(names, fmt.Sprint(string(e.ClOrdID), min(shown, 3)))
	}
	for _, e := range p.market.Waiting(x) {
		names = append(names, string(e.ClOrdID))
	}
	if want := []string{"b2", "c1", "a1", "d3", "e3", "h", "g", "f"}; !slices.Equal(names, want) {
		t.Errorf("the orders are %v, want %v", names, want)
	}
	if got, want := fmt.Sprint(p.market.Depth(x, 1)), "[{9 3 2}] [{11 "+largest+" 2}]"; got != want {
		t.Errorf("Depth = %s, want %s", got, want)
	}
	if state, listed := p.market.State(x); state != book.Halted || !listed {
		t.Errorf("State = %d, %t", state, listed)
	}
	if _, listed := p.market.State([]byte("Q")); listed {
		t.Error("Q is listed")
	}
}
