package marketdata

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// Subscriber is one connection's queries and subscriptions. They end with it. One goroutine calls Ask, and another
// Next and Close.
type Subscriber struct {
	desk *Desk
	work wake.Signal

	mu      sync.Mutex // not the desk's, which a session's orders must never wait for
	queries []*fix.Query
	asked   int // those and their symbols

	requests map[string][]*subscription // by MDReqID
	bySymbol map[string]int             // how many subscriptions each has
	count    int
	states   map[stateKey]*fix.Status // as last told

	// These are under the desk's lock.
	alerted       []*subscription // those that may have something to send, in turn
	owed          int             // the sum over its subscriptions
	statesChanged bool
}

// Batch is messages for the member, in order.
type Batch struct {
	Messages []session.Message
	// Costly says that their size was the member's choice, as a snapshot's is, and not the market's.
	Costly bool
}

// MaxQueries is how many, counting their symbols too, may wait for the member to read the answers to earlier ones.
const MaxQueries = 10_000

// Subscriber returns a new one.
func (d *Desk) Subscriber() *Subscriber {
	return &Subscriber{
		desk: d, work: wake.New(),
		requests: map[string][]*subscription{}, bySymbol: map[string]int{}, states: map[stateKey]*fix.Status{},
	}
}

// Ask queues a copy of a query, and reports false if too many are waiting.
func (s *Subscriber) Ask(q fix.Query) bool {
	q.ID, q.Symbols = bytes.Clone(q.ID), slices.Clone(q.Symbols)
	for i, symbol := range q.Symbols {
		q.Symbols[i] = bytes.Clone(symbol)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked+1+len(q.Symbols) > MaxQueries {
		return false
	}
	s.queries, s.asked = append(s.queries, &q), s.asked+1+len(q.Symbols)
	s.work.Send()
	return true
}

// Next waits for something to send. The caller asks only when the member can take more, which is how a slow one comes
// to get a snapshot in place of a backlog.
func (s *Subscriber) Next(ctx context.Context) (Batch, error) {
	for {
		// Each source has its turn, so that none can starve another.
		batch, more := s.update()
		batch.Messages = append(batch.Messages, s.changedStates()...)
		if q := s.nextQuery(); q != nil {
			answer := s.answer(q)
			batch.Messages, batch.Costly, more = append(batch.Messages, answer...), batch.Costly || len(answer) > 0, true
		}
		if len(batch.Messages) > 0 {
			return batch, nil
		}
		if !more {
			if err := s.work.Wait(ctx); err != nil {
				return Batch{}, err
			}
		}
	}
}

func (s *Subscriber) nextQuery() (q *fix.Query) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queries) > 0 {
		q, s.queries = s.queries[0], s.queries[1:]
		s.asked -= 1 + len(q.Symbols)
	}
	return q
}

func (s *Subscriber) answer(q *fix.Query) []session.Message {
	fault := q.Fault
	if fault == 0 && q.Subscription != fix.Unsubscribe && slices.ContainsFunc(q.Symbols, s.desk.lacks) {
		fault = fix.UnknownQuerySymbol
	}
	var messages []session.Message
	switch {
	case fault != 0:
	case q.Kind == fix.MarketDataQuery:
		fault = s.subscribe(q)
	case q.Kind == fix.ListQuery || q.Kind == fix.DefinitionQuery:
		messages = s.desk.list(q)
	default:
		messages, fault = s.tellState(q)
	}
	if fault != 0 {
		return []session.Message{Refusal(q, fault, "")}
	}
	return messages
}

// Refusal is the answer to a query that is not carried out. detail, if any, stands for the fault's usual text.
func Refusal(q *fix.Query, fault fix.QueryFault, detail string) session.Message {
	return func(e *fix.Encoder, dst []byte, seq uint64) []byte {
		return e.AppendQueryRefusal(dst, seq, q, fault, detail)
	}
}

// Close ends every subscription.
func (s *Subscriber) Close() {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	for id := range s.requests {
		s.cancel(id)
	}
	delete(s.desk.subscribers, s)
}
