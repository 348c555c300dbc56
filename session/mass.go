package session

import (
	"cmp"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// shardsFor returns the shards from first up to end that a request goes to.
func (k *Keeper) shardsFor(cmd *book.Command) (first, end int) {
	if len(cmd.Symbol) == 0 && (cmd.Kind == book.MassCancel || cmd.Kind == book.MassStatus) {
		return 0, k.Shards
	}
	first = k.ShardOf(cmd.Symbol)
	return first, first + 1
}

func answersMass(ev *book.Event) bool {
	return ev.Kind == book.MassCanceled || ev.Kind == book.MassReported || ev.Mass && ev.Request.MsgSeqNum != 0
}

// gather enters one shard's answer to a mass request. It returns the sum so far, whose Shards is zero once no other
// answer is to come.
func gather(gatherings *[]record.Gathering, answer record.Gathering) record.Gathering {
	i := slices.IndexFunc(*gatherings, func(g record.Gathering) bool { return g.RequestID == answer.RequestID })
	if i < 0 {
		return answer // the request went to one shard
	}
	sum := (*gatherings)[i]
	sum.Shards, sum.Count, sum.Reason = sum.Shards-1, sum.Count+answer.Count, cmp.Or(sum.Reason, answer.Reason)
	if (*gatherings)[i] = sum; sum.Shards == 0 {
		*gatherings = slices.Delete(*gatherings, i, i+1)
	}
	return sum
}

// massAnswers works out what a batch of reports does to a session's gatherings, which may change only in the step
// that moves its cursor.
type massAnswers struct {
	trial   []record.Gathering
	answers []record.Gathering
}

// settle returns what the member is told of one shard's answer: perhaps an order's status, and after the last shard's
// the one answer to its request. A refusal never rides on an order's status, where it could be overlooked.
func (m *massAnswers) settle(s *Session, ev *book.Event) []book.Event {
	if len(m.answers) == 0 {
		s.mu.Lock()
		m.trial = slices.Clone(s.position.Gatherings)
		s.mu.Unlock()
	}
	answer := record.Gathering{RequestID: ev.Request, Count: ev.Count, Reason: ev.Reason}
	m.answers = append(m.answers, answer)
	sum := gather(&m.trial, answer)
	var told []book.Event
	last := *ev
	if ev.Kind == book.StatusReported && (sum.Shards > 0 || sum.Reason != 0) {
		last = book.Event{Kind: book.MassReported, Time: ev.Time, ExecID: nextExecID(Now()), Request: ev.Request, StatusReqID: ev.StatusReqID}
		ev.Request, ev.Count = book.RequestID{}, 0
		told = append(told, *ev)
	}
	if last.Count, last.Reason = sum.Count, sum.Reason; sum.Shards == 0 {
		told = append(told, last)
	}
	return told
}

func (m *massAnswers) commit(p *record.Position) {
	for _, answer := range m.answers {
		gather(&p.Gatherings, answer)
	}
}
