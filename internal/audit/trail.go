package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/when"
)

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

// WriteTrails writes each trail as a table under a heading, or all of them as one run of rows.
func WriteTrails(out io.Writer, format sheet.Format, zone *time.Location, trails []*Trail) error {
	if format == sheet.Table {
		for i, trail := range trails {
			if err := trail.writeTable(out, when.Span{Zone: zone}, i > 0); err != nil {
				return err
			}
		}
		return nil
	}
	w := sheet.New(out, format, zone, "trail", "order_id", "time", "stage", "session", "what", "cl_ord_id", "msg_seq_num", "sequence", "exec_id",
		"trade_id", "last_qty", "last_px", "counterparty_firm", "counterparty_session", "counterparty_order_id", "summary", "raw")
	for i, trail := range trails {
		for _, step := range trail.Steps {
			ev, other, m := cmp.Or(step.Event, &book.Event{}), cmp.Or(step.Counterparty, &book.Event{}), cmp.Or(step.Message, &message.Message{})
			w.Count(int64(i + 1))
			w.ID(uint64(trail.OrderID))
			step.writeOrigin(w)
			w.String(step.ClOrdID)
			w.ID(cmp.Or(ev.Request.MsgSeqNum, m.Number(message.MsgSeqNum)))
			w.ID(uint64(ev.Seq))
			w.ID(cmp.Or(uint64(ev.ExecID), m.Number(message.ExecID)))
			w.ID(uint64(ev.TradeID))
			w.Amount(int64(ev.LastQty))
			w.Amount(int64(ev.LastPx))
			w.Text(other.Firm)
			w.Text(other.Session)
			w.ID(uint64(other.OrderID))
			w.String(step.Summary)
			w.String(m.Piped())
			_ = w.End() // Flush reports a failure
		}
	}
	return w.Flush()
}

func (s *Step) writeOrigin(w *sheet.Writer) {
	w.Time(s.Time)
	w.Word(stages[s.stage()])
	w.String(s.Session)
	w.Word(s.What)
}

func (t *Trail) writeTable(out io.Writer, span when.Span, gap bool) error {
	heading := fmt.Sprintf("Order %d", t.OrderID)
	if t.OrderID == 0 {
		heading = "A request with no OrderID"
	}
	heading = sheet.Safe(fmt.Sprintf("%s, ClOrdID %s, of session %s (firm %s): %s", heading, t.ClOrdID, t.Session, cmp.Or(t.Firm, "unknown"), t.outcome()))
	if gap {
		heading = "\n" + heading
	}
	if _, err := fmt.Fprintf(out, "%s\n\n", heading); err != nil {
		return err
	}
	w := sheet.New(out, sheet.Table, span.Zone, "time", "stage", "session", "what", "sequence", "details")
	for _, step := range t.Steps {
		step.writeOrigin(w)
		w.ID(uint64(cmp.Or(step.Event, &book.Event{}).Seq))
		w.String(step.Summary)
		_ = w.End() // Flush reports a failure
	}
	return w.Flush()
}

func (t *Trail) outcome() string {
	for _, step := range slices.Backward(t.Steps) {
		switch ev := step.Event; {
		case ev != nil && t.OrderID == 0:
			return step.What
		case ev != nil && ev.Kind != book.Rejected:
			return fmt.Sprintf("%s; %s, %s traded", terms(ev), message.Meaning(message.OrdStatus, []byte{byte(ev.Status)}), amount(ev.CumQty))
		}
	}
	if t.Steps[0].What == received {
		return "taken, and not yet answered by a book"
	}
	return "it never reached a book"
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
