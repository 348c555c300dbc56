package audit

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/record"
)

// sorter gives each of the journal's messages to the trails that it belongs to. A ClOrdID alone does not say which,
// since another session, another day or a refused attempt may have used it too.
type sorter struct {
	*tracer
	massCancels map[request][]*Trail
	byExecID    map[uint64]*Trail
	orders      map[name]*Trail   // the order that a ClOrdID stands for at this point in the journal
	asked       map[name][]*Trail // where the last request under a ClOrdID went, and so where its answer goes
}

type name struct{ session, clOrdID string }

func (t *tracer) readMessages(ctx context.Context) error {
	s := sorter{t, map[request][]*Trail{}, map[uint64]*Trail{}, map[name]*Trail{}, map[name][]*Trail{}}
	ids := map[string]bool{t.id: true}
	for _, trail := range t.trails {
		for _, step := range trail.Steps {
			ids[step.ClOrdID], s.byExecID[uint64(step.Event.ExecID)] = true, trail
			if cause := step.Cause; cause != nil && cause.Kind == book.MassCanceled {
				key := request{trail.Session, cause.Request}
				ids[string(cause.ClOrdID)], s.massCancels[key] = true, append(s.massCancels[key], trail)
			}
		}
		if trail.OrderID != 0 {
			ids[decimalID(trail.OrderID)] = true
		}
	}
	var split splitter
	firms := t.firms()
	q := store.Query{IDs: slices.Collect(maps.Keys(ids)), Partial: t.Partial}
	if len(t.byOrder) == 0 {
		q.From = t.scope.From // with no order to go back to, history that is not at hand is no loss
	}
	return t.Store.Entries(ctx, q, func(e *store.Entry) error {
		return split.each(e, firms.of(e), func(m *message.Message) error {
			var trails []*Trail
			if m.Direction == message.In {
				trails = s.inbound(e, m)
			} else {
				trails = s.outbound(m)
			}
			for _, trail := range trails {
				trail.addMessage(m, requestOf(e))
			}
			t.steps += len(trails)
			return t.bound()
		})
	})
}

func (s *sorter) inbound(e *store.Entry, m *message.Message) []*Trail {
	session := string(m.Session)
	own, target := name{session, m.Get(message.ClOrdID)}, name{session, m.Get(message.OrigClOrdID)}
	key := request{session, requestOf(e)}
	if trails := s.massCancels[key]; trails != nil {
		s.asked[own] = append(slices.Clone(trails), listOf(s.byRequest[key])...)
		return s.asked[own]
	}
	if e.Again {
		s.forget(m, s.asked[own])
	}
	trail, isOrder := s.byRequest[key], m.Get(message.MsgType) == "D"
	switch {
	case trail != nil:
		if trail.OrderID != 0 {
			s.orders[own] = trail
		}
	case e.Kind == record.Taken && isOrder:
		delete(s.orders, own)
	case !isOrder || m.Get(message.PossDupFlag) == "Y":
		if trail = s.byOrder[book.OrderID(m.Number(message.OrderID))]; trail == nil || trail.Session != session {
			trail = s.orders[name{session, cmp.Or(target.clOrdID, own.clOrdID)}]
		}
	}
	if trail == nil && mentions(m.Raw, s.id) && s.scope.hasSession(m.Session) && s.scope.hasFirm(m.Firm) && s.scope.Has(m.Time) {
		trail = &Trail{Session: session}
		s.trails = append(s.trails, trail)
	}
	s.asked[own] = listOf(trail)
	return s.asked[own]
}

// forget takes back the first record of a request that came ahead of a gap. The second says what became of it.
func (s *sorter) forget(m *message.Message, trails []*Trail) {
	for _, trail := range trails {
		trail.Steps = slices.DeleteFunc(trail.Steps, func(step Step) bool {
			return step.Message != nil && step.Time == m.Time && bytes.Equal(step.Message.Raw, m.Raw)
		})
	}
}

func (s *sorter) outbound(m *message.Message) []*Trail {
	if trail := s.byExecID[m.Number(message.ExecID)]; trail != nil {
		return listOf(trail)
	}
	// Any other ExecutionReport is a gateway's refusal, or is about another order.
	switch msgType, order := m.Get(message.MsgType), book.OrderID(m.Number(message.OrderID)); {
	case msgType == "8" && len(m.Get(message.ExecID)) != gatewayExecIDs:
		return nil
	case msgType == "9" && order != 0 && gatewayReason(m.Raw) == 0:
		return listOf(s.byOrder[order])
	}
	return s.asked[name{string(m.Session), m.Get(message.ClOrdID)}]
}

// requestOf is zero unless the entry was taken.
func requestOf(e *store.Entry) book.RequestID {
	if e.Kind != record.Taken {
		return book.RequestID{}
	}
	return book.RequestID{Resets: e.Resets, MsgSeqNum: e.MsgSeqNum}
}

func listOf(trail *Trail) []*Trail {
	if trail == nil {
		return nil
	}
	return []*Trail{trail}
}

func (t *Trail) addMessage(m *message.Message, taken book.RequestID) {
	what := "sent"
	switch {
	case taken.MsgSeqNum != 0:
		what = received
	case m.Direction == message.In:
		what = notTaken
	case m.Note == message.Resent:
		what = "resent"
	case string(m.Session) != t.Session:
		what = "copied"
	}
	t.Steps = append(t.Steps, Step{Time: m.Time, Session: string(m.Session), What: what, ClOrdID: m.Get(message.ClOrdID), Message: new(m.Clone()), request: taken})
}

const (
	received = "received"
	notTaken = "not sequenced"
)
