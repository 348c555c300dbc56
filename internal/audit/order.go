package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/record"
)

const (
	maxOrders = 100
	maxSteps  = 100_000
)

// Order returns, oldest first, the trail of everything that had an ID as its OrderID or as one of its ClOrdIDs.
// The scope narrows where the ID is looked for. Each trail is whole.
func (r Records) Order(ctx context.Context, id string, scope Scope) ([]*Trail, error) {
	if id == "" {
		return nil, mistake("the ID is empty; give a ClOrdID or an OrderID")
	}
	t := &tracer{Records: r, id: id, scope: scope, byOrder: map[book.OrderID]*Trail{}, byRequest: map[request]*Trail{}}
	for _, pass := range []func(context.Context) error{t.findOrders, t.readEvents, t.findOthers, t.readMessages, t.findRejects} {
		if err := pass(ctx); err != nil {
			return nil, err
		}
	}
	trails := slices.DeleteFunc(t.trails, func(trail *Trail) bool { return !slices.ContainsFunc(trail.Steps, t.sought) })
	for _, trail := range trails {
		trail.finish(scope)
	}
	slices.SortStableFunc(trails, func(a, b *Trail) int { return cmp.Compare(a.Steps[0].Time, b.Steps[0].Time) })
	return trails, nil
}

type tracer struct {
	Records
	id        string
	scope     Scope
	trails    []*Trail
	byOrder   map[book.OrderID]*Trail
	byRequest map[request]*Trail
	steps     int
}

type request struct {
	session string
	book.RequestID
}

func (t *tracer) sought(s Step) bool {
	if !t.scope.Has(s.Time) {
		return false
	}
	if s.Message != nil {
		return mentions(s.Message.Raw, t.id)
	}
	return string(s.Event.ClOrdID) == t.id || string(s.Event.OrigClOrdID) == t.id || decimalID(s.Event.OrderID) == t.id
}

// findOrders starts a trail for each order that has the ID. A request that no book saw leads to the order that it named.
func (t *tracer) findOrders(ctx context.Context) error {
	q := t.query(t.scope)
	q.IDs = []string{t.id}
	sessions, named := map[string]bool{}, map[string]bool{}
	err := t.Store.Entries(ctx, q, func(e *store.Entry) error {
		m := message.Message{Raw: e.Data}
		if e.Kind == record.Received && m.Get(message.ClOrdID) == t.id && len(named) < maxOrders {
			sessions[string(e.Session)], named[cmp.Or(m.Get(message.OrigClOrdID), m.Get(message.OrderID), t.id)] = true, true
		}
		return nil
	})
	if delete(named, t.id); err == nil {
		err = t.eachEvent(ctx, q, func(ev *store.Event) error {
			if !t.sought(Step{Time: ev.Time, Event: &ev.Event}) { // it may have matched as a TradeID
				return nil
			}
			return t.start(ev)
		})
	}
	if err != nil || len(named) == 0 {
		return err
	}
	q.IDs, q.Sessions, q.From = slices.Collect(maps.Keys(named)), slices.Collect(maps.Keys(sessions)), 0
	return t.eachEvent(ctx, q, func(ev *store.Event) error {
		if orderOf(&ev.Event) == 0 {
			return nil
		}
		return t.start(ev)
	})
}

func (t *tracer) start(ev *store.Event) error {
	id := orderOf(&ev.Event)
	trail := t.byOrder[id]
	if id == 0 {
		trail = t.byRequest[request{string(ev.Session), ev.Request}]
	}
	if len(ev.Session) == 0 || !t.scope.hasFirm(string(ev.Firm)) {
		return nil
	}
	if trail == nil {
		trail = &Trail{Session: string(ev.Session), OrderID: id}
		t.trails = append(t.trails, trail)
	}
	if id == 0 {
		return t.add(trail, &ev.Event)
	}
	t.byOrder[id] = trail
	return t.bound()
}

func (t *tracer) bound() error {
	if len(t.trails) > maxOrders {
		return mistake("more than %d orders have had the ID %s; name the session, the day or both", maxOrders, t.id)
	} else if t.steps > maxSteps {
		return mistake("%s has more than %d steps, too many for a trail; `fixvenue audit export orders` and `fixvenue audit messages` have them all", t.id, maxSteps)
	}
	return nil
}

func (t *tracer) add(trail *Trail, ev *book.Event) error {
	trail.Steps = append(trail.Steps, Step{Time: ev.Time, Session: trail.Session, ClOrdID: string(ev.ClOrdID), Event: keep(ev)})
	if t.steps++; ev.Request.MsgSeqNum != 0 {
		t.byRequest[request{trail.Session, ev.Request}] = trail
	}
	return t.bound()
}

func (t *tracer) readEvents(ctx context.Context) error {
	ids := map[int][]string{}
	for id := range t.byOrder {
		ids[shardOf(id)] = append(ids[shardOf(id)], decimalID(id))
	}
	for shard := range ids {
		err := t.Store.Events(ctx, shard, store.Query{IDs: ids[shard], Partial: t.Partial}, func(ev *store.Event) error {
			if trail := t.byOrder[orderOf(&ev.Event)]; trail != nil {
				return t.add(trail, &ev.Event)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
