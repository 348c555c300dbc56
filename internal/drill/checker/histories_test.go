package checker_test

import (
	"slices"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
)

var doctoredHistories = []struct {
	name   string
	want   checker.Rule
	doctor func(*forgery)
}{
	{"an order has no answer", checker.Unanswered, func(f *forgery) { f.drop(book.Accepted) }},
	{"a replace has no answer", checker.Unanswered, func(f *forgery) { f.drop(book.Replaced) }},
	{"a query has no answer", checker.Unanswered, func(f *forgery) { f.drop(book.StatusReported) }},
	{"an order is accepted twice", checker.AnsweredTwice, func(f *forgery) { f.echo(book.Accepted) }},
	{"a query is answered twice", checker.AnsweredTwice, func(f *forgery) { f.echo(book.StatusReported) }},
	{"an order that nobody sent is accepted", checker.Unasked, func(f *forgery) { f.echo(book.Accepted).ClOrdID = 1 << 30 }},
	{"a valid message is rejected", checker.SessionReject, func(f *forgery) { f.Messages[1].MsgType = '3' }},
	{"two reports share an ExecID", checker.ExecIDReused, func(f *forgery) { f.first(book.Traded).ExecID = f.first(book.Accepted).ExecID }},
	{"two orders share an OrderID", checker.OrderIDReused, func(f *forgery) { f.echo(book.Accepted).ClOrdID++ }},
	{"a live order is rejected", checker.RejectedAndLive, func(f *forgery) {
		r := f.echo(book.Accepted)
		r.Kind, r.OrderID = book.Rejected, 0
	}},
	{"a rejected order is accepted", checker.RejectedAndLive, func(f *forgery) {
		rejection := *f.first(book.Accepted)
		rejection.Kind, rejection.OrderID = book.Rejected, 0
		f.Reports = slices.Insert(f.Reports, 0, rejection)
	}},
	{"a canceled order trades", checker.NotOpen, func(f *forgery) { f.echo(book.Canceled).Kind = book.Traded }},
	{"an open order is unknown", checker.WrongOrder, func(f *forgery) {
		status := *f.first(book.Accepted)
		status.Kind, status.OrderID, status.Reason = book.StatusReported, 0, book.UnknownOrder
		f.Reports = slices.Insert(f.Reports, f.index(book.Accepted)+1, status)
	}},
	{"CumQty is not the sum of the fills", checker.WrongOrder, func(f *forgery) { f.first(book.Traded).CumQty++ }},
	{"LeavesQty does not add up", checker.WrongOrder, func(f *forgery) { f.first(book.Replaced).LeavesQty++ }},
	{"an order is taken at another price", checker.WrongOrder, func(f *forgery) { f.first(book.Accepted).Price++ }},
	{"a fill is larger than its order", checker.Overfill, func(f *forgery) { f.first(book.Traded).LastQty += f.first(book.Traded).Qty }},
	{"fills are through the limit", checker.ThroughLimit, func(f *forgery) {
		for i := range f.Reports {
			f.Reports[i].LastPx *= 2
		}
	}},
	{"one side misses a fill", checker.OneSidedTrade, func(f *forgery) { f.drop(book.Traded) }},
	{"both sides are makers", checker.OneSidedTrade, func(f *forgery) {
		for i := range f.Reports {
			f.Reports[i].Maker = true
		}
	}},
	{"a mass cancel has no answer", checker.Unanswered, func(f *forgery) { f.drop(book.MassCanceled) }},
	{"a mass cancel counts too many", checker.MassCountDiffers, func(f *forgery) { f.first(book.MassCanceled).Count += 1000 }},
	{"a mass cancel counts too few", checker.MassCountDiffers, func(f *forgery) { f.echo(book.Canceled).Reason = book.CanceledInMass }},
	{"a closed order is triggered", checker.NotOpen, func(f *forgery) { f.echo(book.Canceled).Kind = book.Triggered }},

	{"a number never comes", checker.Gap, func(f *forgery) {
		lost := f.Messages[f.resent()].MsgSeqNum
		f.Messages, f.Rereads = slices.DeleteFunc(f.Messages, func(m trader.Message) bool { return m.MsgSeqNum == lost }), nil
	}},
	{"a number is used again", checker.NumberReused, func(f *forgery) { f.Messages[f.resent()].PossDup = false }},
	{"a resend has another body", checker.ResendDiffers, func(f *forgery) { f.Messages[f.resent()].Digest++ }},
	{"a resend skips a message", checker.ResendShort, func(f *forgery) { f.Messages[f.resent()] = f.Messages[f.resent()+1] }},
	{"a gap fill stands for a report", checker.ReportGapFilled, func(f *forgery) {
		m := &f.Messages[f.resent()]
		m.MsgType, m.NewSeqNo = '4', m.MsgSeqNum+1
	}},
}
