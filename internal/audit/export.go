package audit

import (
	"context"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
)

// Export says whose orders and trades to export.
type Export struct {
	Scope
	Symbols []string
}

func (x *Export) has(ev *book.Event) bool {
	return (len(x.Symbols) == 0 || slices.Contains(x.Symbols, string(ev.Symbol))) &&
		x.hasSession(ev.Session) && (len(x.Firms) == 0 || slices.Contains(x.Firms, string(ev.Firm)))
}

// noShard is the Shard of a refusal that a gateway gave.
const noShard = -1

var refusalKinds = map[string]book.EventKind{"D": book.Rejected, "F": book.CancelRejected, "G": book.ReplaceRejected}

// turnedAway is the orders, cancels and replaces that gateways refused, as the events that a book would have made.
// One that was rejected as malformed has no Reason.
func (r Records) turnedAway(ctx context.Context, scope Scope) source {
	return func(visit func(*store.Event) error) error {
		var decoded fix.Message
		firms, watcher := r.firms(), refusals{}
		q := r.query(scope)
		if q.To != 0 {
			q.To += rejectWait // for the answers to the last requests
		}
		return r.Store.Entries(ctx, q, func(e *store.Entry) error {
			request, answer := watcher.watch(e)
			if request == nil || !scope.Has(request.Time) || refusalKinds[request.Get(message.MsgType)] == 0 {
				return nil
			}
			ev := &store.Event{Shard: noShard, Event: book.Event{
				Kind: refusalKinds[request.Get(message.MsgType)], Time: request.Time, Reason: gatewayReason(answer),
				Session: e.Session, Firm: []byte(firms.of(e)), Symbol: fix.Get(request.Raw, message.Symbol),
				ClOrdID: fix.Get(request.Raw, message.ClOrdID), OrigClOrdID: fix.Get(request.Raw, message.OrigClOrdID),
			}}
			if ev.Kind == book.Rejected {
				ev.Status = book.StatusRejected
			}
			if cmd := &decoded.Command; decoded.Decode(request.Raw, 0) == nil && decoded.Reject == nil {
				ev.Side, ev.OrdType, ev.TimeInForce, ev.Price, ev.Qty = cmd.Side, cmd.OrdType, cmd.TimeInForce, cmd.Price, cmd.Qty
				ev.Memo, ev.Handling = cmd.Memo, cmd.Handling
			}
			return visit(ev)
		})
	}
}

// orderEvents visits each event of the export's orders, with where its order stood before and stands after.
func (r Records) orderEvents(ctx context.Context, x Export, visit func(ev *store.Event, before, after *standing) error) error {
	open := standings{}
	if x.From != 0 {
		if err := r.recall(ctx, x, open); err != nil {
			return err
		}
	}
	var before, after standing
	return merge(append(r.shards(ctx, r.query(x.Scope)), r.turnedAway(ctx, x.Scope)), func(ev *store.Event) error {
		if !changesOrder(&ev.Event) && !refusesRequest(&ev.Event) {
			return nil
		}
		// A session may join the firm in the middle of an order's life, so every order is followed.
		before, after = open.apply(&ev.Event)
		if !x.has(&ev.Event) {
			return nil
		}
		return visit(ev, &before, &after)
	})
}
