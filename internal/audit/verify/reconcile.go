package verify

import (
	"context"
	"maps"
	"slices"
	"sort"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// sessions returns every session that any stream knows, in order.
func (r *run) sessions() []string {
	names := slices.Collect(maps.Keys(r.ledger.accounts))
	for _, s := range r.shards {
		names = slices.AppendSeq(names, maps.Keys(s.sessions))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reconcileRequests checks that a shard's requests are the first of those that the journal took for it, and that
// the rest are unanswered.
func (r *run) reconcileRequests(ctx context.Context, s *shard) error {
	for _, name := range r.sessions() {
		c, sequenced := &r.ledger.account([]byte(name)).shards[s.number], s.session([]byte(name)).items[request]
		taken := c.answered
		for i := 0; i < len(c.pending) && taken.count < sequenced.count; i++ {
			taken.add(c.pending[i])
		}
		r.Requests += c.answered.count + uint64(len(c.pending))
		r.Unanswered += uint64(max(c.cursor.Unanswered, 0))
		// An archive's last commands may be of requests that are in the next day's journal.
		if taken != sequenced {
			if err := r.locate(ctx, s, name, request, !r.Live && taken.count < sequenced.count); err != nil {
				return err
			}
		}
		if err := r.reconcileFirms(s, name); err != nil {
			return err
		}
	}
	return nil
}

// reconcileFirms checks whose the shard took a session's orders to be. A Logon may be in an archive's next day too.
func (r *run) reconcileFirms(s *shard, name string) error {
	journalled := r.ledger.account([]byte(name)).firms
	for firm, at := range s.session([]byte(name)).firms {
		if r.Live && len(journalled) > 0 && !slices.Contains(journalled, firm) {
			return at.fault(Mismatch, "the logon of %+.64q for the firm %+.64q is not in the journal", name, firm)
		}
	}
	return nil
}

// reconcileReports checks that each session has been sent its events up to its cursor, and no others.
func (r *run) reconcileReports(ctx context.Context) error {
	for _, s := range r.shards {
		if err := r.setAsideUnsent(ctx, s); err != nil {
			return err
		}
	}
	for _, name := range r.sessions() {
		if slices.ContainsFunc(r.shards, func(s *shard) bool { return s.copies[name] }) {
			continue // its reports are of other sessions' events, as its gateway's configuration chose
		}
		a, cancelRejects := r.ledger.account([]byte(name)), tally{}
		for _, s := range r.shards {
			c, d := &a.shards[s.number], s.session([]byte(name))
			if c.executions != d.items[execution] || !c.times.agrees(&d.times) {
				return r.locate(ctx, s, name, execution, false)
			}
			if c.answered.count != d.answers {
				return s.events.fault(Mismatch, "the journal has %d requests of %+.64q as answered by this shard, and the events have %d", c.answered.count, name, d.answers)
			}
			cancelRejects = tally{cancelRejects.count + d.items[cancelReject].count, cancelRejects.sum + d.items[cancelReject].sum}
			r.Reports += c.executions.count
		}
		if r.Reports += cancelRejects.count; a.cancelRejects != cancelRejects {
			return r.ledger.at.fault(Mismatch, "the %d cancel rejects sent to %+.64q up to here are not the %d in the events", a.cancelRejects.count, name, cancelRejects.count)
		}
	}
	return nil
}

// setAsideUnsent takes back the events that are past their sessions' cursors. The journal and the events are read
// side by side, so the cursors were not known when they were tallied.
func (r *run) setAsideUnsent(ctx context.Context, s *shard) error {
	cursors := map[string]book.EventNum{}
	for name, d := range s.sessions {
		if cursor := r.ledger.account([]byte(name)).shards[s.number].cursor.Event; cursor < d.lastEvent {
			cursors[name] = cursor
		}
	}
	if len(cursors) == 0 {
		return nil
	}
	earliest := slices.Min(slices.Collect(maps.Values(cursors)))
	from := s.waypoints[sort.Search(len(s.waypoints), func(i int) bool { return s.waypoints[i].Last > earliest })-1]
	wanted := func(session []byte, number book.EventNum) bool {
		cursor, behind := cursors[string(session)]
		return behind && number > cursor
	}
	return r.eachEvent(ctx, s, from.Clone(), wanted, func(_ sequencer.Offset, ev *book.Event) error {
		d := s.session(ev.Session)
		if r.Unsent++; ev.Request.MsgSeqNum != 0 {
			d.answers--
		}
		if kind, hash, ok := readEvent(ev); ok {
			if d.items[kind].remove(hash); kind == execution {
				d.times.remove(hash, ev.Time)
			}
		}
		return nil
	})
}

func (r *run) eachEvent(ctx context.Context, s *shard, reader sequencer.EventReader, wanted func(session []byte, number book.EventNum) bool,
	visit func(sequencer.Offset, *book.Event) error) error {
	var ev book.Event
	return sequencer.Follow(ctx, r.store, s.events.stream, reader.Next, s.eventsEnd, func(rec sequencer.Record) error {
		number := reader.Last
		events, err := reader.Read(rec)
		for err == nil && len(events) > 0 {
			rest := events
			encoded, _ := events.Next() // Read has been through them
			if number++; wanted(record.SessionOf(encoded), number) {
				if err = rest.NextEvent(&ev); err == nil {
					err = visit(rec.Offset, &ev)
				}
			}
		}
		return err
	})
}
