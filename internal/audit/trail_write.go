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
			return fmt.Sprintf("%s; %s, %s traded", terms(ev), code(message.OrdStatus, ev.Status), amount(ev.CumQty))
		}
	}
	if t.Steps[0].What == received {
		return "taken, and not yet answered by a book"
	}
	return "it never reached a book"
}
