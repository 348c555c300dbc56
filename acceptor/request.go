package acceptor

import (
	"cmp"
	"time"

	"github.com/quickfixgo/quickfix"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
)

// application takes an application message that is in sequence.
func (t *intake) application() quickfix.MessageRejectError {
	in, l := t.current, t.link
	switch {
	case l.draining.Load():
		t.frozen = true // the venue will ask for it again after the next logon
	case in.msg.Reject != nil:
		l.member.limits.Answered(0, 1)
		return rejection(in.msg.Reject)
	case in.msg.Query.Kind != 0:
		t.query()
	case in.msg.Command.Kind == 0:
	case l.member.Role != config.Trading:
		return rejection(l.member.notAuthorized(refID(&in.msg.Command)))
	default:
		return t.request()
	}
	return nil
}

// request has a request sequenced, or answers it here if a limit or its shard will not take it.
func (t *intake) request() quickfix.MessageRejectError {
	in, l := t.current, t.link
	cmd := &in.msg.Command
	switch {
	case cmd.Fault != 0 || cmd.Kind != book.NewOrder && cmd.Kind != book.Replace:
	case t.closed(in.Time):
		cmd.Fault = book.MarketClosed
	case t.overdue:
		cmd.Fault = book.NotProcessed
	}
	verdict := l.member.limits.Admit(l.ctx, cmd, in.waiting)
	if in.Due = verdict.Due; verdict.Reason == 0 && !l.line.Take(in.Inbound, cmd) {
		verdict.Reason = book.ShardUnavailable
	}
	if verdict.Reason != 0 && (cmd.Kind == book.Status || cmd.Kind == book.MassStatus) { // any ExecutionReport would have to guess at the order's state
		reason := fix.ReasonOf(verdict.Reason)
		t.eject = verdict.Eject
		return rejection(&fix.Reject{Business: true, Reason: fix.NotAvailable, RefID: string(refID(cmd)), Text: reason.Code + ": " + cmp.Or(verdict.Detail, reason.Text)})
	}
	if verdict.Reason != 0 {
		l.line.Refuse(in.Inbound, cmd, verdict.Reason, verdict.Detail)
	}
	t.journalled, t.nextIn, t.eject = true, in.MsgSeqNum+1, verdict.Eject
	return nil
}

// closed asks the schedule once a second. A book learns of the close from a tick, and none is written while every
// engine is down; the orders that wait for them must not trade out of hours.
func (t *intake) closed(at book.Time) bool {
	if second := int64(at) / int64(time.Second); second != t.second {
		t.second, t.wasClosed = second, t.link.member.acceptor.schedule.At(time.Unix(second, 0)).Closed
	}
	return t.wasClosed
}

func refID(cmd *book.Command) []byte {
	if cmd.Kind == book.MassStatus {
		return cmd.StatusReqID
	}
	return cmd.ClOrdID
}
