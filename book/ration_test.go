package book_test

import (
	"testing"

	"fixvenue/book"
)

// crowdedPair has more orders of A's on offer than a short look takes in.
func crowdedPair(t *testing.T) *pair {
	p := newPair(t, book.StandardBounds())
	p.say("- list")
	for i := range 2 * book.MaxLookAhead {
		p.say("A new o%d sell 1@10", i)
	}
	return p
}

func TestMassStatusIsRationedByItsReports(t *testing.T) {
	p := crowdedPair(t)
	reports := 0
	for reports <= int(book.StatusCredit/book.StatusCost) {
		events := p.say("A mass-status")
		if reports += len(events); events[0].Reason != 0 {
			t.Fatalf("refused after %d reports", reports)
		}
	}
	p.restore()
	for _, step := range []struct {
		line string
		want book.Reason
	}{{"A mass-status", book.Throttled}, {"B mass-status", 0}, {"A mass-status at=1s", 0}} {
		if e := p.say("%s", step.line)[0]; e.Reason != step.want {
			t.Errorf("%s: %s", step.line, formatEvent(&e))
		}
	}
}

func TestALongLookForNothingCannotBeRepeatedAtOnce(t *testing.T) {
	p := crowdedPair(t)
	p.say("A new far sell 5000@11")
	for _, step := range []struct {
		line string
		want book.OrdStatus
	}{
		{"B new a buy 2001@10 fok", book.StatusCanceled},
		{"C new a buy 2001@9 fok", book.StatusCanceled},
		{"B new b buy 1001@10 fok at=999ms", book.StatusCanceled},
		{"B new c buy 5@10 fok at=999ms", book.StatusFilled},
		{"C new b buy 1001@10 fok at=999ms", book.StatusFilled},
		{"B new d buy 1001@11 fok at=1s", book.StatusFilled},
	} {
		var status book.OrdStatus
		for _, e := range p.say("%s", step.line) {
			if string(e.Session) != "A" {
				status = e.Status
			}
		}
		if p.restore(); status != step.want {
			t.Errorf("%s: status %c", step.line, status)
		}
	}
}

func (p *pair) restore() { p.market = restore(p.t, snapshot(p.t, p.market.Freeze())) }
