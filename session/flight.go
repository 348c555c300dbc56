package session

import (
	"context"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
)

const (
	// lateAfter is how long a shard may owe a session answers, and give none, before it stops holding the session up.
	// It is longer than any failover.
	lateAfter = book.Time(time.Second)
	// maxOverflow is how many cancels and resends may wait for a late shard on top of the in-flight limit.
	maxOverflow = 10_000
)

// Credit returns how many more requests the session may have in flight. At its limit it waits up to patience for an
// answer. Answers only flow while reports do, so at other times there is always credit for one message.
func (l *Line) Credit(ctx context.Context, patience time.Duration) int {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	var credit int
	open := func() bool {
		credit = l.credit()
		return l.ended || !l.reporting || credit > 0
	}
	if !open() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if wake.Until(ctx, &s.changed, open) != nil {
			return 0
		}
	}
	return max(1, credit)
}

// credit leaves out what late shards owe, so that a dead shard does not keep the session from the others.
func (l *Line) credit() int {
	s := l.session
	limit := l.terms.InFlight(s.unanswered)
	credit := limit - s.unanswered
	if credit <= limit/2 {
		now := Now()
		for shard := range l.cursors {
			if l.late(shard, now) {
				credit += min(s.position.Cursors[shard].Unanswered, limit+maxOverflow)
			}
		}
	}
	return credit
}

// late reports whether a shard owes the session answers, and the wait is not the member's own slow reading.
func (l *Line) late(shard int, now book.Time) bool {
	s := l.session
	place, c := s.position.Cursors[shard], &l.cursors[shard]
	return place.Unanswered > 0 && now-s.owedSince[shard] > lateAfter && c.feed.newest(c.box) <= place.Event
}

// overflows reports whether a request would only pile up behind a late shard. A possible resend is never turned
// away, since its original may be live: past the bound, it slows the session instead.
func (l *Line) overflows(shard int, cmd *book.Command, now book.Time) bool {
	limit := l.terms.InFlight(l.session.unanswered)
	if cancels(cmd) {
		limit += maxOverflow
	}
	return l.session.position.Cursors[shard].Unanswered >= limit && !cmd.PossResend && l.late(shard, now)
}

// AwaitAnswers waits until every request taken has been answered, or no more can be.
func (l *Line) AwaitAnswers(ctx context.Context) error {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	return wake.Until(ctx, &s.changed, func() bool { return l.ended || l.loggedOut || s.unanswered == 0 })
}
