package store

import (
	"context"
	"slices"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Entry is an entry of the journal, and where it is. It is valid only during the call that is given it.
type Entry struct {
	record.Entry
	Session []byte
	Section *record.Section
	Offset  sequencer.Offset
}

// Entries calls visit for the journal's entries that match, in the journal's order. An entry may hold several
// messages, and matches an ID if any of them does.
func (s *Store) Entries(ctx context.Context, q Query, visit func(*Entry) error) error {
	e := &entrySearch{search: newSearch(q), visit: visit}
	return s.search(ctx, Journal, e.search, e.record)
}

type entrySearch struct {
	*search
	visit   func(*Entry) error
	items   [][]byte
	section record.Section
	entries []record.Entry
	found   Entry
}

func (s *entrySearch) record(rec sequencer.Record, dropped []drop) error {
	batch, err := record.DecodeBatch(rec.Data)
	if err == nil {
		s.items, err = split(s.items[:0], batch.Items)
	}
	if err != nil {
		return err
	}
	for i, item := range inOrder(s.items, s.Backward) {
		if slices.ContainsFunc(dropped, func(d drop) bool { return d.Item == i }) || !s.wantsSession(record.SessionOf(item)) {
			continue
		}
		if err := record.DecodeSection(item, &s.section); err != nil {
			return err
		}
		s.found = Entry{Session: s.section.Session, Section: &s.section, Offset: rec.Offset}
		if err := s.visitSection(); err != nil {
			return err
		}
	}
	return nil
}

func (s *entrySearch) visitSection() error {
	s.entries = s.entries[:0]
	for entries := s.section.Entries; len(entries) > 0; {
		entry, err := entries.Next()
		if err != nil {
			return err
		}
		if s.covers(entry.Time) && s.hasID(&entry) {
			s.entries = append(s.entries, entry)
		}
	}
	if s.Backward {
		slices.Reverse(s.entries)
	}
	for _, s.found.Entry = range s.entries {
		if err := s.visit(&s.found); err != nil {
			return err
		}
	}
	return nil
}

func (s *entrySearch) hasID(entry *record.Entry) bool {
	found := len(s.ids) == 0
	if !found {
		eachID(entry.Data, func(id []byte) { found = found || s.ids[string(id)] })
	}
	return found
}

func split(dst [][]byte, items record.Items) ([][]byte, error) {
	for len(items) > 0 {
		item, err := items.Next()
		if err != nil {
			return nil, err
		}
		dst = append(dst, item)
	}
	return dst, nil
}
