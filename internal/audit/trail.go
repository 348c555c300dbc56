package audit

import (
	"cmp"
	"fmt"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
)

// Trail is the life of one order across its replaces, or of a request that never became part of one.
type Trail struct {
	Session, Firm string
	ClOrdID       string       // the first
	OrderID       book.OrderID // zero if no book accepted it
	Symbol        string
	Steps         []Step
}

// Step is a message about an order, or an event in its book.
type Step struct {
	Time    book.Time
	Session string
	What    string // received, sent, resent, copied, or what the book did
	Summary string
	ClOrdID string
	Message *message.Message

	Event        *book.Event
	Counterparty *book.Event // the other side of a trade
	Cause        *book.Event // the mass cancel or the operator's command behind it

	request book.RequestID // of a message that was taken
	after   book.Time      // the time of what caused it, if another clock made that later
}

// finish words the steps, and puts them in order: by time, but never an effect before its cause.
func (t *Trail) finish(scope Scope) {
	asked, made := map[book.RequestID]book.Time{}, map[uint64]book.Time{}
	for _, step := range t.Steps {
		if step.What == received {
			asked[step.request] = step.Time
		}
	}
	var latest book.Time
	for i := range t.Steps { // the events come first
		step := &t.Steps[i]
		if ev := step.Event; ev != nil {
			latest = max(latest, ev.Time, asked[cmp.Or(step.Cause, ev).Request])
			step.after, made[uint64(ev.ExecID)] = latest, latest
			step.What, step.Summary = tell(step, scope.Span)
			t.Firm, t.Symbol = cmp.Or(t.Firm, string(ev.Firm)), cmp.Or(t.Symbol, string(ev.Symbol))
			continue
		}
		m := step.Message
		step.after = max(step.Time, made[m.Number(message.ExecID)])
		step.Summary = fmt.Sprintf("%s #%d: %s", sheet.Safe(m.Type()), m.Number(message.MsgSeqNum), m.Details())
		t.Firm, t.Symbol = cmp.Or(t.Firm, m.Firm), cmp.Or(t.Symbol, m.Get(message.Symbol))
	}
	slices.SortStableFunc(t.Steps, func(a, b Step) int { return cmp.Or(cmp.Compare(a.after, b.after), a.stage()-b.stage()) })
	t.ClOrdID = t.Steps[0].ClOrdID
}

var stages = [...]string{"gateway", "sequencer", "wire"}

func (s *Step) stage() int {
	switch {
	case s.Event != nil:
		return 1
	case s.Message.Direction == message.In:
		return 0
	}
	return 2
}

// FirstFill returns the order's first trade, or nil.
func (t *Trail) FirstFill() *book.Event {
	for _, step := range t.Steps {
		if step.Event != nil && step.Event.Kind == book.Traded {
			return step.Event
		}
	}
	return nil
}
