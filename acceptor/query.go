package acceptor

import (
	"fixvenue/config"
	"fixvenue/internal/marketdata"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// query passes a question about the market to the connection's subscriber, or refuses it here.
func (t *intake) query() {
	in, l := t.current, t.link
	t.journal()
	q := &in.msg.Query
	verdict := l.member.limits.AdmitQuery(l.ctx, in.waiting)
	var fault fix.QueryFault
	switch t.eject = verdict.Eject; {
	case verdict.Reason != 0 && q.Subscription != fix.Unsubscribe:
		fault = fix.QueryThrottled
	case q.Kind == fix.MarketDataQuery && l.member.Role == config.DropCopy:
		fault = fix.QueryNotPermitted
	case l.subscriber.Ask(*q):
		return
	default:
		fault = fix.QueryUnavailable
	}
	l.line.Publish([]session.Message{marketdata.Refusal(q, fault, verdict.Detail)})
}

// inform sends the answers to queries, and the updates of subscriptions, at the pace at which the member reads.
func (l *link) inform() {
	defer l.subscriber.Close()
	for l.line.AwaitRoom() == nil {
		batch, err := l.subscriber.Next(l.ctx)
		for err == nil && len(batch.Messages) > 0 {
			var count, size int
			l.withSendLock(func() { count, size = l.line.Publish(batch.Messages) })
			if batch.Messages = batch.Messages[count:]; batch.Costly {
				err = l.line.Charge(l.ctx, size)
			}
			if err == nil {
				err = l.line.AwaitRoom()
			}
		}
		if err != nil {
			return
		}
	}
}
