package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// Query narrows a search. The zero value finds everything, oldest first.
type Query struct {
	From, To book.Time // [From, To); zero leaves that end open
	Sessions []string  // any of them
	IDs      []string  // any of them, as a ClOrdID, an OrigClOrdID, an OrderID or an event's TradeID
	Backward bool      // newest first
	Follow   bool      // then wait for more, until the context ends
	Partial  bool      // accept that the start of the history is not at hand
}

// Stop ends a search early, and without an error, when its visitor returns it.
var Stop = errors.New("the search was stopped") //nolint:staticcheck // like fs.SkipAll, it is no failure

// PartialError is a search that may need records from before the start of the history at hand.
type PartialError struct{ Complete time.Time }

func (e *PartialError) Error() string {
	return fmt.Sprintf("the records from before %s are not all at hand: add --archive with the directory that has every earlier day, "+
		"search from a later time, or add --partial to make do with what is here", e.Complete.UTC().Format(time.RFC3339))
}

// clockMargin is how far from order the journal's times are assumed to be where a history is cut.
const clockMargin = book.Time(time.Minute)

// search is a query, made ready to test against.
type search struct {
	Query
	sessions, ids       map[string]bool
	numbers             map[uint64]bool
	sessionKeys, idKeys []key
}

func newSearch(q Query) *search {
	s := &search{Query: q, sessions: map[string]bool{}, ids: map[string]bool{}, numbers: map[uint64]bool{}}
	if q.From == 0 {
		s.From = math.MinInt64
	}
	if q.To == 0 {
		s.To = math.MaxInt64
	}
	for _, name := range q.Sessions {
		s.sessions[name], s.sessionKeys = true, append(s.sessionKeys, sessionKey([]byte(name)))
	}
	for _, id := range q.IDs {
		s.ids[id], s.idKeys = id != "", append(s.idKeys, idKey([]byte(id)))
		if number, err := strconv.ParseUint(id, 10, 64); err == nil && number != 0 && id[0] != '0' {
			s.numbers[number], s.idKeys = true, append(s.idKeys, numberKey(number))
		}
	}
	return s
}

func (s *search) covers(t book.Time) bool { return s.From <= t && t < s.To }
func (s *search) overlaps(e Extent) bool  { return s.From <= e.Latest && e.Earliest < s.To }

func (s *search) wantsSession(name []byte) bool {
	return len(s.sessions) == 0 || s.sessions[string(name)]
}

func (s *search) mayBeIn(b *block) bool {
	return s.overlaps(b.Extent) && b.Keys.mayHaveAny(s.sessionKeys) && b.Keys.mayHaveAny(s.idKeys)
}

func inOrder[T any](items []T, backward bool) iter.Seq2[int, T] {
	if backward {
		return slices.Backward(items)
	}
	return slices.All(items)
}

// visitor is given each record that may have a match, and what does not count in it.
type visitor func(sequencer.Record, []drop) error

func (s *Store) search(ctx context.Context, stream sequencer.Stream, q *search, visit visitor) error {
	if q.Backward && q.Follow {
		return errors.New("a search that follows cannot run newest first")
	}
	x := s.index(stream)
	all, err := x.survey(ctx)
	if err != nil {
		return err
	}
	// Newest first, the visitor may well have had enough before the missing part matters.
	missing := all.lacks(q)
	if missing != nil && !q.Backward {
		return missing
	}
	if err = x.searchPages(ctx, all.pages, q, visit); err == nil {
		err = missing
	}
	if err == nil && q.Follow {
		err = s.follow(ctx, stream, all.tail, visit)
	}
	if errors.Is(err, Stop) {
		return nil
	}
	return err
}

func (v *survey) lacks(q *search) error {
	if !v.pruned || q.Partial {
		return nil
	}
	complete := book.Time(time.Now().UnixNano())
	if len(v.pages) > 0 {
		complete = min(complete, v.pages[0].Earliest) + clockMargin
	}
	if q.From >= complete {
		return nil
	}
	return &PartialError{time.Unix(0, int64(complete)).Add(time.Second).Truncate(time.Second)}
}

func (x *index) searchPages(ctx context.Context, pages []page, q *search, visit visitor) error {
	pages = slices.DeleteFunc(pages, func(p page) bool { return !q.overlaps(p.Extent) })
	task, total := "Searching "+x.stream.String(), int64(len(pages)*pageBlocks)
	defer x.store.Report(task, total, total)
	done := int64(0)
	for _, p := range inOrder(pages, q.Backward) {
		blocks, err := x.blocks(ctx, &p)
		if err != nil {
			return err
		}
		for _, b := range inOrder(blocks, q.Backward) {
			if done++; !q.mayBeIn(&b) {
				continue
			}
			x.store.Report(task, done-1, total)
			if err := x.searchBlock(ctx, &b, q.Backward, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *index) searchBlock(ctx context.Context, b *block, backward bool, visit visitor) error {
	var records []sequencer.Record
	for from, room := b.From, blockBytes; from < b.To; {
		more, err := x.store.Read(ctx, x.stream, from, max(room, 1))
		if err != nil {
			return fmt.Errorf("reading %s at offset %d: %w", x.stream, from, err)
		}
		for _, rec := range more {
			if from, room = rec.Offset+1, room-len(rec.Data); rec.Offset < b.To {
				records = append(records, rec)
			}
		}
	}
	for _, rec := range inOrder(records, backward) {
		if err := visit(rec, b.dropsAt(rec.Offset)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) follow(ctx context.Context, stream sequencer.Stream, tail *sketcher, visit visitor) error {
	for s.live != nil {
		records, err := s.Read(ctx, stream, tail.next(), blockBytes)
		if err == nil {
			err = s.Flush(ctx)
		}
		for i := 0; i < len(records) && err == nil; i++ {
			tail.block.Dropped = nil
			if err = tail.add(records[i]); err == nil {
				err = visit(records[i], tail.block.Dropped)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
