package verify

import (
	"cmp"
	"context"
	"slices"

	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ledger is what the journal says that each session has asked and been told.
type ledger struct {
	sectionReader
	reader   sequencer.JournalReader
	accounts map[string]*account

	venueShards int
}

type account struct {
	section       uint64   // the number of the last
	firms         []string // that it has logged on for
	cancelRejects tally
	shards        []column
}

// column is a session's dealings with one shard.
type column struct {
	cursor     record.Cursor
	executions tally
	times      timeTally // of those
	answered   tally     // requests
	pending    []uint64  // the hashes of the others, oldest first
}

// readJournal checks the chain, and keeps the ledger on the way.
func (r *run) readJournal(ctx context.Context) error {
	c, digests, l := newChain(r.origin), newWitnesses(r.Digests), &r.ledger
	l.at, l.reader = spot{stream: store.Journal, offset: r.origin.Journal.Next}, r.origin.Journal.Clone()
	defer func() {
		r.Head, r.Unvouched, r.Messages = Digest(c.Chain), c.Seen-max(c.vouched, digests.agreed), l.messages
	}()
	if fault := digests.check(c.Chain, l.at); fault != nil {
		return fault
	}
	var unsound *Fault // the chain will usually say more, a record later
	for rec, err := range sequencer.Scan(ctx, r.store, store.Journal, r.origin.Journal.Next, r.ends.requests) {
		if err != nil {
			l.at.offset = c.recent[c.Seen%remembered].next
			return l.at.blame(err)
		}
		if sign := c.add(rec); sign != sound {
			return c.explain(ctx, r.store, r.ends.requests, sign, l.at.time)
		}
		if l.at.offset = rec.Offset; unsound == nil {
			unsound = l.post(rec, r.reconciling, rec.Offset < r.ends.reports)
		}
		if fault := digests.check(c.Chain, l.at); fault != nil {
			return fault
		}
		r.meter.reach(0, rec.Offset)
	}
	if fault := cmp.Or(unsound, digests.finish(c.Chain, l.at)); fault != nil {
		return fault
	}
	return nil
}

// post enters a record. Reports count only up to the end that the events are known to reach.
func (l *ledger) post(rec sequencer.Record, reconciling, reports bool) (fault *Fault) {
	err := l.reader.Read(rec, func(s *record.Section, verdict sequencer.Verdict) error {
		if verdict != sequencer.Counts {
			return nil
		}
		if s.Number == 0 || !reconciling {
			return l.read(s, func(item) {})
		}
		a := l.account(s.Session)
		if a.section++; s.Number != a.section {
			fault = l.at.fault(Missing, "%+.64q goes from section %d to section %d", s.Session, a.section-1, s.Number)
			return fault
		}
		if len(s.Firm) > 0 && !slices.Contains(a.firms, string(s.Firm)) {
			a.firms = append(a.firms, string(s.Firm))
		}
		l.shards = min(len(s.Cursors), len(a.shards)) // as many as there were then
		err := l.read(s, func(it item) { a.enter(it, reports) })
		for shard := 0; reports && shard < l.shards; shard++ {
			a.shards[shard].moveTo(s.Cursors[shard])
		}
		return err
	})
	if err != nil && fault == nil {
		fault = l.at.fault(Changed, "the record cannot be read: %v", err)
	}
	return fault
}

func (l *ledger) account(session []byte) *account {
	a := l.accounts[string(session)]
	if a == nil {
		a = &account{shards: make([]column, l.venueShards)}
		l.accounts[string(session)] = a
	}
	return a
}

func (a *account) enter(it item, reports bool) {
	switch {
	case it.shard < 0 || it.shard >= len(a.shards): // no command can match it, which shows in the count of answers
	case it.kind == request:
		a.shards[it.shard].pending = append(a.shards[it.shard].pending, it.hash)
	case !reports:
	case it.kind == execution:
		a.shards[it.shard].executions.add(it.hash)
		a.shards[it.shard].times.add(it.hash, it.told)
	default:
		a.cancelRejects.add(it.hash)
	}
}

func (c *column) moveTo(cursor record.Cursor) {
	for c.cursor = cursor; len(c.pending) > max(cursor.Unanswered, 0); c.pending = c.pending[1:] {
		c.answered.add(c.pending[0])
	}
}
