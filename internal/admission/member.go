package admission

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/throttle"
)

// Member is one session's limits. They outlive its connections, so reconnecting refills nothing.
// One goroutine at a time may call Admit and Pace.
type Member struct {
	guard                    *Guard
	compID                   string
	terms                    config.Throttle
	orders, cancels, queries *budget
	firm                     *budget
	inFlight                 *count
	breaker                  *breaker
	overhead, resends        throttle.Limiter
	flood                    flood
	patience                 patience

	accepted, rejected atomic.Int64 // since the last sample
}

// Verdict is what is to become of a request.
type Verdict struct {
	Reason book.Reason // to refuse it with; zero to take it
	Detail string
	Due    book.Time // until when to hold it back if it is taken, or zero
	Eject  string    // why the member is to be logged out after its answer
}

var (
	// overheadLimit paces what costs journal space and no budget: one for each message that is no request, and
	// one for each whole KiB of any message.
	overheadLimit = throttle.Limit{Rate: 1000, Burst: 20_000}.WithDefaults()
	// resendLimit is in blocks of 64 KiB: 1 GiB at once, and then 10 MiB a second.
	resendLimit = throttle.Limit{Rate: 160, Burst: 16384}.WithDefaults()
)

func (g *Guard) newMember(s config.Session, firm *budget) *Member {
	subject := func(limit string) Subject { return Subject{"session", s.CompID, limit} }
	return &Member{
		guard: g, compID: s.CompID, terms: s.Throttle, firm: firm,
		orders:   g.newBudget(subject("orders"), s.Throttle.Orders, nil),
		cancels:  g.newBudget(subject("cancels"), s.Throttle.Cancels, nil),
		queries:  g.newBudget(subject("queries"), s.Throttle.Queries, nil),
		inFlight: g.newCount(subject("in_flight"), s.Throttle.InFlight),
		breaker:  g.newBreaker(subject("breaker"), throttle.SessionPolicy()),
		overhead: throttle.New(overheadLimit), resends: throttle.New(resendLimit), flood: flood{allowance: throttle.New(refusalLimit)},
	}
}

func (m *Member) knobs() []knob { return []knob{m.orders, m.cancels, m.queries, m.inFlight, m.breaker} }

// Admit decides on a request that the gateway could first have read at a time. A possible resend is never refused
// here, since its original may be live: it is only marked, for the book to refuse if it proves to be new.
func (m *Member) Admit(ctx context.Context, cmd *book.Command, waiting book.Time) Verdict {
	at := now() // a limiter would take an old time for the clock being set back
	verdict := m.decide(ctx, cmd, at, m.patience.until(at, throttle.Time(waiting), cmd.PossResend))
	if verdict.Reason == 0 {
		return verdict
	}
	m.refusing(&verdict, m.budgets(cmd.Kind)[0], at)
	if cmd.PossResend && !isQuery(cmd.Kind) {
		cmd.Fault, verdict.Reason = verdict.Reason, 0
	}
	return verdict
}

// AdmitQuery is Admit for a request that no book sees, such as one for market data.
func (m *Member) AdmitQuery(ctx context.Context, waiting book.Time) Verdict {
	return m.Admit(ctx, &book.Command{Kind: book.Status}, waiting)
}

func isQuery(kind book.CommandKind) bool { return kind == book.Status || kind == book.MassStatus }

// budgets returns those that a kind of request needs, the session's own first.
func (m *Member) budgets(kind book.CommandKind) [3]*budget {
	switch {
	case kind == book.Cancel || kind == book.MassCancel:
		return [3]*budget{m.cancels} // alone, so that no flood of anything else can starve them
	case isQuery(kind):
		return [3]*budget{m.queries, m.guard.requests}
	}
	return [3]*budget{m.orders, m.firm, m.guard.requests}
}

// decide waits for budgets that will have room before a deadline.
func (m *Member) decide(ctx context.Context, cmd *book.Command, at, deadline throttle.Time) (verdict Verdict) {
	if cmd.Kind == book.NewOrder || cmd.Kind == book.Replace {
		if verdict = m.breakers(cmd); verdict.Reason != 0 {
			return verdict
		}
	}
	for _, b := range m.budgets(cmd.Kind) {
		if b == nil {
			break
		}
		decision := b.take(at)
		for !decision.OK && at+throttle.Time(decision.Wait) < deadline && wake.Sleep(ctx, decision.Wait) == nil {
			at = now()
			decision = b.take(at)
		}
		if !decision.OK {
			return Verdict{Reason: book.Throttled, Detail: b.refuse(decision.Wait)}
		}
		if decision.Wait > 0 {
			verdict.Due = book.Time(at) + book.Time(decision.Wait)
		}
	}
	return verdict
}

func (m *Member) breakers(cmd *book.Command) Verdict {
	if shard := m.guard.shards[m.guard.keeper.ShardOf(cmd.Symbol)]; !shard.Allow() {
		return Verdict{Reason: book.ShardUnavailable, Detail: shard.refuse("as its book is not answering")}
	}
	if !m.breaker.Allow() {
		return Verdict{Reason: book.BreakerOpen, Detail: m.breaker.refuse("after a run of rejects")}
	}
	return Verdict{}
}

// Pace waits until the journal may take a message of some size.
func (m *Member) Pace(ctx context.Context, size int, isRequest bool) {
	cost := size >> 10
	if !isRequest {
		cost++
	}
	for range cost {
		if await(ctx, m.overhead.Take) != nil {
			return
		}
	}
}

// Resending implements session.Budget.
func (m *Member) Resending(ctx context.Context) error { return await(ctx, m.resends.Take) }

// InFlight is told how many requests are in flight, and returns how many may be.
func (m *Member) InFlight(held int) int { return m.inFlight.note(held) }

// Answered implements session.Budget. The acceptor calls it too, for messages that it rejects as malformed.
func (m *Member) Answered(accepted, rejected int) {
	m.accepted.Add(int64(accepted))
	m.rejected.Add(int64(rejected))
}

// minRejects is how many in one sample make a run. Somebody trying bad orders by hand sends fewer.
const minRejects = 2

func (m *Member) sample() {
	if m.accepted.Load()+m.rejected.Load() == 0 {
		return
	}
	accepted, rejected := m.accepted.Swap(0), m.rejected.Swap(0)
	if accepted >= rejected || rejected >= minRejects || m.breaker.State() != throttle.Closed {
		m.breaker.Sample(accepted >= rejected)
	}
}

// spent is how much of its budgets a session had used when it disconnected.
type spent struct {
	At   throttle.Time
	Used [3]float64
}

func (m *Member) own() (limiters [3]*throttle.Shared) {
	for i, b := range []*budget{m.orders, m.cancels, m.queries} {
		limiters[i] = b.limiter.(*throttle.Shared)
	}
	return limiters
}

// Spent implements session.Budget.
func (m *Member) Spent() []byte {
	s := spent{At: now()}
	for i, limiter := range m.own() {
		s.Used[i] = limiter.Spent(s.At)
	}
	text, _ := json.Marshal(s) // numbers from 0 to 1 always encode
	return text
}

// Resume implements session.Budget. A limiter that is new stands in for the time away.
func (m *Member) Resume(text []byte) {
	var s spent
	if json.Unmarshal(text, &s) != nil {
		return
	}
	at := now()
	for i, limiter := range m.own() {
		away := throttle.New(limiter.Limit())
		away.Spend(min(s.At, at), s.Used[i])
		limiter.Spend(at, away.Spent(at))
	}
}
