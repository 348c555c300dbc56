package audit

import (
	"context"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/record"
)

// Incident is something that befell a session, or with no Session the venue.
type Incident struct {
	Time          book.Time
	Session, Firm string
	Kind          Kind
	Details       string
	Count         int64 // of requests in a run of refusals; otherwise 1
}

// Kind is a kind of incident.
type Kind string

// The kinds.
const (
	Connected    Kind = "connected"
	LoggedOn     Kind = "logon"
	Refused      Kind = "logon refused"
	Disconnected Kind = "disconnected"
	Gap          Kind = "gap"
	GapFilled    Kind = "gap fill"
	Resend       Kind = "resend"
	Reset        Kind = "reset"
	Garbled      Kind = "garbled"
	Rejected     Kind = "rejected"
	Throttled    Kind = "throttled"
	Blocked      Kind = "blocked" // by an open breaker, or for a shard that does not answer
	Tripped      Kind = "breaker trip"
	Gateway      Kind = "gateway"
	Cutover      Kind = "cutover"
	Operator     Kind = "operator"
	Outcome      Kind = "outcome" // of an operator's request
	Market       Kind = "market"
	Notice       Kind = "notice"
)

// Timeline calls found with each incident in a scope, oldest first. Those of the whole venue are in every scope.
func (r Records) Timeline(ctx context.Context, scope Scope, found func(Incident) error) error {
	return r.timeline(ctx, scope, found, func(*message.Message) error { return nil })
}

func (r Records) timeline(ctx context.Context, scope Scope, found func(Incident) error, count func(*message.Message) error) error {
	firms, err := r.firmsFor(ctx, scope)
	if err != nil {
		return err
	}
	c := chronicler{scope: scope, firms: firms, found: found, count: count, refusals: refusals{}, heard: map[string]*book.Time{}}
	if c.market, err = r.marketIncidents(ctx, scope); err != nil {
		return err
	}
	q := r.query(scope)
	if len(q.Sessions) > 0 {
		q.Sessions = append([]string{""}, q.Sessions...)
	}
	if err := r.Store.Entries(ctx, q, c.entry); err != nil {
		return err
	}
	return c.advance(endOfTime)
}

type chronicler struct {
	scope    Scope
	firms    firms
	found    func(Incident) error
	count    func(*message.Message) error
	market   []Incident // those from the books that are yet to come
	runs     []run
	refusals refusals
	split    splitter
	heard    map[string]*book.Time // each session's last sign of life, or zero while it is away
}

func (c *chronicler) entry(e *store.Entry) error {
	firm := c.firms.of(e)
	if err := c.advance(e.Time); err != nil || len(e.Session) > 0 && !c.scope.hasFirm(firm) {
		return err
	}
	incident := func(kind Kind, details string) Incident {
		return Incident{e.Time, string(e.Session), firm, kind, details, 1}
	}
	if last := c.dropped(e); last != 0 {
		if err := c.tell(incident(Disconnected, "its gateway failed, at some time after "+c.scope.Format(last))); err != nil {
			return err
		}
	}
	if request, answer := c.refusals.watch(e); request != nil && gatewayReason(answer) == book.Throttled {
		c.extend(incident(Throttled, ""), answer)
	} else if request != nil && gatewayReason(answer) != 0 {
		c.extend(incident(Blocked, ""), answer)
	}
	if kind, details := happening(e); kind != "" {
		return c.tell(incident(kind, details))
	} else if e.Again || e.Section.Epoch == 0 {
		return nil
	}
	return c.split.each(e, firm, func(m *message.Message) error {
		switch kind, details := conversation(m); kind {
		case "":
		case Garbled, Rejected:
			c.extend(incident(kind, details), m.Raw)
		default:
			if err := c.tell(incident(kind, details)); err != nil {
				return err
			}
		}
		return c.count(m)
	})
}

// dropped returns when a session was last heard of, if an entry shows that its connection ended unrecorded.
func (c *chronicler) dropped(e *store.Entry) (last book.Time) {
	if e.Section.Epoch == 0 {
		return 0
	}
	heard := c.heard[string(e.Session)]
	if heard == nil {
		heard = new(book.Time)
		c.heard[string(e.Session)] = heard
	}
	switch e.Kind {
	case record.Connected, record.Received, record.Taken:
		*heard = e.Time
	case record.Disconnected:
		*heard = 0
	case record.Owned:
		last, *heard = *heard, 0
	}
	return last
}
