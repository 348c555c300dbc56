package session

import (
	"bytes"
	"context"
	"fmt"
	"slices"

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
			err = batch.Items.NextSection(section)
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

func entriesOf(section *record.Section, kinds ...record.EntryKind) ([]record.Entry, error) {
	var found []record.Entry
	for entries := section.Entries; len(entries) > 0; {
		entry, err := entries.Next()
		if err != nil {
			return nil, err
		}
		if slices.Contains(kinds, entry.Kind) {
			found = append(found, entry)
		}
	}
	return found, nil
}
