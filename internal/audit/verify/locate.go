package verify

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

var errEnough = errors.New("no more items are wanted")

// source calls visit with items until that returns false.
type source func(visit func(item) bool) error

// locate reads one session's items again from both sides, in step, to find the first that differs. Tallies keep
// memory flat, but say only that something does. With openEnded, the shard may have more than the journal.
func (r *run) locate(ctx context.Context, s *shard, session string, kind itemKind, openEnded bool) error {
	theirs, name := r.commandItems(ctx, s, session), "request"
	if kind == execution {
		theirs, name = r.eventItems(ctx, s, session), "report"
	}
	var failures [2]error
	pull := func(i int, from source) (func() (item, bool), func()) {
		return iter.Pull(func(yield func(item) bool) { failures[i] = from(yield) })
	}
	nextOurs, stopOurs := pull(0, r.journalItems(ctx, s, session, kind))
	defer stopOurs()
	nextTheirs, stopTheirs := pull(1, theirs)
	defer stopTheirs()
	describe := func(it item) string {
		if kind == execution {
			return fmt.Sprintf("the %s to %+.64q with ExecID %d", name, session, it.id.MsgSeqNum)
		}
		return fmt.Sprintf("the %s of %+.64q with MsgSeqNum %d", name, session, it.id.MsgSeqNum)
	}
	for {
		journalled, more := nextOurs()
		other, moreOthers := nextTheirs()
		switch err := errors.Join(failures[:]...); {
		case err != nil:
			return err
		case !more && openEnded:
			return nil
		case !more && !moreOthers:
			return r.ledger.at.fault(Mismatch, "the %ss of %+.64q do not add up to those in shard %d", name, session, s.number)
		case !moreOthers || more && other.id.After(journalled.id):
			return journalled.fault(Mismatch, "%s is not in shard %d", describe(journalled), s.number)
		case !more || journalled.id != other.id:
			return other.fault(Mismatch, "%s is not in the journal", describe(other))
		case journalled.hash != other.hash || kind == execution && !journalled.told.is(other.time):
			return journalled.fault(Mismatch, "%s differs from what %s has at offset %d", describe(journalled), other.stream, other.offset)
		}
	}
}

func (r *run) journalItems(ctx context.Context, s *shard, session string, kind itemKind) source {
	return func(visit func(item) bool) error {
		var reader sequencer.JournalReader
		end, more := r.ends.requests, true
		if kind == execution {
			end = r.ends.reports
		}
		items := sectionReader{at: spot{stream: store.Journal}}
		return sequencer.Follow(ctx, r.store, store.Journal, 0, end, func(rec sequencer.Record) error {
			return reader.Read(rec, func(section *record.Section, verdict sequencer.Verdict) error {
				if verdict != sequencer.Counts || section.Number == 0 || string(section.Session) != session {
					return nil
				}
				items.at.offset, items.shards = rec.Offset, len(section.Cursors)
				err := items.read(section, func(it item) { more = more && (it.kind != kind || it.shard != s.number || visit(it)) })
				return errors.Join(err, unless(more))
			})
		})
	}
}

func (r *run) commandItems(ctx context.Context, s *shard, session string) source {
	return func(visit func(item) bool) error {
		var reader sequencer.CommandReader
		more := true
		return sequencer.Follow(ctx, r.store, s.commands.stream, 0, s.commandsEnd, func(rec sequencer.Record) error {
			err := reader.Read(rec, func(cmd *book.Command) {
				if more && cmd.Request.MsgSeqNum != 0 && string(cmd.Session) == session {
					more = visit(item{spot: spot{s.commands.stream, rec.Offset, cmd.Time}, id: cmd.Request, hash: hashRequest(cmd.Request, cmd)})
				}
			})
			return errors.Join(err, unless(more))
		})
	}
}

func (r *run) eventItems(ctx context.Context, s *shard, session string) source {
	cursor := r.ledger.account([]byte(session)).shards[s.number].cursor.Event
	sent := func(to []byte, number book.EventNum) bool { return string(to) == session && number <= cursor }
	return func(visit func(item) bool) error {
		return r.eachEvent(ctx, s, sequencer.EventReader{}, sent, func(offset sequencer.Offset, ev *book.Event) error {
			kind, hash, ok := readEvent(ev)
			it := item{spot: spot{s.events.stream, offset, ev.Time}, id: book.RequestID{MsgSeqNum: uint64(ev.ExecID)}, hash: hash}
			return unless(!ok || kind != execution || visit(it))
		})
	}
}

func unless(more bool) error {
	if more {
		return nil
	}
	return errEnough
}
