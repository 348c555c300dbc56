package session

import (
	"bytes"
	"context"
	"fmt"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// load reads one of the session's sections back from the journal.
func (s *Session) load(ctx context.Context, link record.Link) (*record.Section, error) {
	var found *record.Section
	offset := sequencer.Offset(link.Offset)
	err := sequencer.Follow(ctx, s.keeper.Log, journalStream, offset, offset+1, func(rec sequencer.Record) error {
		batch, err := record.DecodeBatch(rec.Data)
		for section := new(record.Section); err == nil && found == nil && len(batch.Items) > 0; {
			err = nextSection(&batch.Items, section)
			if link.Number != 0 && section.Number == link.Number && bytes.Equal(section.Session, s.name) {
				found = section
			}
		}
		return err
	})
	if err == nil && found == nil {
		err = fmt.Errorf("the journal has no section %d of %s at offset %d", link.Number, s.name, link.Offset)
	}
	return found, err
}

// span is a stretch of what a session has sent: from is in it, and to is not.
type span struct{ from, to record.Mark }

// walk visits, oldest first, each section after number and up to last that may have sent something in want.
// The skip links make it cost the sections visited, plus the square of the logarithm of all there are.
func (s *Session) walk(ctx context.Context, number uint64, last record.Link, want span, visit func(*record.Section) error) error {
	if last.Number <= number || !want.from.Before(last.Mark) {
		return nil
	}
	section, err := s.load(ctx, last)
	if err != nil {
		return err
	}
	if err := s.walk(ctx, number, section.Skip, want, visit); err != nil || !section.Skip.Before(want.to) {
		return err
	}
	if err := s.walk(ctx, max(number, section.Skip.Number), section.Previous, want, visit); err != nil || !section.Previous.Before(want.to) {
		return err
	}
	return visit(section)
}

func entriesOf(section *record.Section, kind record.EntryKind) ([]record.Entry, error) {
	var found []record.Entry
	for entries := section.Entries; len(entries) > 0; {
		entry, err := entries.Next()
		if err != nil {
			return nil, err
		}
		if entry.Kind == kind {
			found = append(found, entry)
		}
	}
	return found, nil
}
