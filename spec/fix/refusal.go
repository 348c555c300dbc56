package fix

import "fixvenue/book"

// AppendRefusal appends the answer to a request that no book has seen. detail, if any, stands for
// the reason's usual text.
func (e *Encoder) AppendRefusal(dst []byte, seq uint64, cmd *book.Command, id book.ExecID, reason book.Reason, detail string) []byte {
	ev := book.Event{
		Kind: book.Rejected, Time: cmd.Time, ExecID: id, Reason: reason, Status: book.StatusRejected,
		Symbol: cmd.Symbol, ClOrdID: cmd.ClOrdID, Side: cmd.Side, OrdType: cmd.OrdType, TimeInForce: cmd.TimeInForce,
		Price: cmd.Price, Qty: cmd.Qty, Memo: cmd.Memo, Handling: cmd.Handling,
	}
	switch cmd.Kind {
	case book.Cancel, book.Replace:
		// Only the book knows the order's state. New is the safe guess: Rejected would tell the member that it is gone.
		ev.Kind, ev.Status, ev.OrigClOrdID, ev.OrderID = book.CancelRejected, book.StatusNew, cmd.OrigClOrdID, cmd.OrderID
		if cmd.Kind == book.Replace {
			ev.Kind = book.ReplaceRejected
		}
	case book.MassCancel:
		ev.Kind = book.MassCanceled
	case book.MassStatus:
		ev.Kind, ev.StatusReqID = book.MassReported, cmd.StatusReqID
	}
	return e.appendReport(dst, seq, &ev, detail, false)
}
