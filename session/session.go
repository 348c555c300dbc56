package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Session is one member's session for as long as this gateway owns it. The keeper's lock comes before its own.
type Session struct {
	keeper  *Keeper
	name    []byte
	owner   sequencer.Owner
	account *account // under the keeper's lock

	mu                sync.Mutex
	changed           sync.Cond       // there may be room, or an end
	position          record.Position // with everything drafted
	unanswered        int             // the sum over the cursors
	owedSince         []book.Time     // by shard: its last report, or the request that began the wait
	refused           refusedIDs
	latest            record.Link // the last section committed
	open              draft       // gathering
	flying            draft       // in the batch being appended
	sealed, committed uint64      // how many drafts have flown, and landed
	shaped            []shaped
	shaping           *time.Timer
	dirty             bool
	fenced            bool  // our fence is in the journal
	lost              error // why the session is no longer ours
	line              *Line
}

// draft is what a session has added since its last section, and what may happen once that is committed.
type draft struct {
	entries  record.Entries
	commands []record.Items // by shard
	touched  []bool         // by shard: it has a command, here or held back
	refused  []uint32
	wire     []byte
	oldest   book.Time // the arrival of the first request that the wire bytes answer, or zero
	line     *Line     // that the wire bytes are for
}

// The ways in which a gateway loses a session, or cannot get it.
var (
	ErrLoggedOn = errors.New("the session is already logged on")
	ErrDeposed  = errors.New("another gateway has taken the session over")
	ErrStopped  = errors.New("the journal has stopped")
)

// add drafts an entry. The caller holds mu, and lets go of it with unlock.
func (s *Session) add(entry *record.Entry) {
	s.open.entries = record.AppendEntry(s.open.entries, entry)
}

// unlock lets go of mu after a change, and queues the session for the journal.
func (s *Session) unlock() {
	queued := s.dirty
	s.dirty = true
	s.mu.Unlock()
	if !queued {
		k := s.keeper
		k.mu.Lock()
		k.dirty = append(k.dirty, s)
		k.mu.Unlock()
		k.work.Send()
	}
}

// unlockAndAwait is unlock, and returns once the change is committed with no fence before it.
func (s *Session) unlockAndAwait(ctx context.Context) error {
	section := s.sealed + 1
	s.unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	err := wake.Until(ctx, &s.changed, func() bool { return s.lost != nil || s.committed >= section })
	return cmp.Or(err, s.lost)
}

// awaitEmptyDraft comes before a change of firm, since a section names only one. The caller holds mu.
func (s *Session) awaitEmptyDraft(ctx context.Context) error {
	return wake.Until(ctx, &s.changed, func() bool { return s.lost != nil || len(s.open.entries) == 0 })
}

// loggedOn reports whether the session has a line that has not ended. The caller holds mu.
func (s *Session) loggedOn() bool { return s.line != nil && !s.line.ended }

// seal turns the open draft into a section, if the batch has room for it.
func (s *Session) seal(items record.Items) (_ record.Items, fits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lost != nil {
		return items, true
	}
	section := record.Section{Session: s.name, Epoch: s.owner.Epoch, Refused: s.open.refused, Entries: s.open.entries}
	if s.fenced {
		section.Previous, section.Skip = s.account.links()
		section.Number, section.Position = section.Previous.Number+1, s.position
	}
	longer := record.AppendSection(items, &section)
	if len(longer) > sequencer.MaxItems && len(items) > 0 {
		return longer[:len(items)], false
	}
	s.open.line = s.line
	s.sealed++
	s.open, s.flying, s.dirty = s.flying, s.open, false
	s.changed.Broadcast()
	return longer, true
}

// release acts on the draft just committed: its commands go to the sequencers, and its bytes to the gate.
func (s *Session) release() {
	if s.account.Owner != s.owner {
		s.lose(ErrDeposed)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.fenced {
		s.restore()
	}
	s.latest, _ = s.account.links()
	done := &s.flying
	for shard, commands := range done.commands {
		if len(commands) > 0 {
			s.keeper.sequence(shard, commands)
		}
		if done.touched[shard] { // a fence touches every shard
			s.position.Cursors[shard].Earlier = s.latest
		}
		done.commands[shard], done.touched[shard] = commands[:0], false
	}
	s.committed++
	s.releaseShaped()
	if len(done.wire) > 0 {
		s.keeper.wantsDisk.Store(true)
		done.wire = done.line.open(done.wire, done.oldest)
	}
	done.entries, done.refused, done.oldest, done.line = done.entries[:0], done.refused[:0], 0, nil
	s.changed.Broadcast()
}

// restore takes up the session where the ledger has it at our fence.
func (s *Session) restore() {
	a, shards := s.account, s.keeper.Shards
	s.fenced, s.position, s.refused = true, a.Clone(), slices.Clone(a.Refused)
	s.position.Cursors = slices.Concat(a.Cursors, make([]record.Cursor, max(0, shards-len(a.Cursors))))
	s.owedSince = slices.Repeat([]book.Time{Now()}, shards)
	for _, cursor := range s.position.Cursors {
		s.unanswered += cursor.Unanswered
	}
}

func (s *Session) lose(reason error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lost == nil {
		s.lost = reason
	}
	if s.line != nil {
		s.line.ended = true
		s.line.released.Send()
	}
	s.changed.Broadcast()
}
