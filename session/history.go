package session

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// load reads one of the session's sections back from the journal.
func (s *Session) load(ctx context.Context, link record.Link) (*record.Section, error) {
	return (&history{session: s}).load(ctx, link)
}

// history reads many of a session's sections back. A member that trades one order at a time has a record for each,
// and a read of Kafka or the disk for each would make a long resend take minutes.
type history struct {
	session *Session
	held    []sequencer.Record
	typical int // the size of the last record used
}

const (
	maxHeldHistory = 128 << 10
	// maxSparseness is how many records are worth reading for each that has a section of the session's.
	maxSparseness = 16
)

// expect is told that the sections after one and up to last are all wanted, and reads them together if that pays.
func (h *history) expect(ctx context.Context, after, last record.Link) (err error) {
	sections, records := int(last.Number-after.Number), int(last.Offset-after.Offset)
	if _, held := h.find(last); !held && sections > 2 && records <= maxSparseness*sections && records*h.typical <= maxHeldHistory {
		h.held, err = h.session.keeper.Log.Read(ctx, journalStream, sequencer.Offset(after.Offset+1), 2*records*h.typical)
	}
	return err
}

func (h *history) find(link record.Link) (sequencer.Record, bool) {
	i, held := slices.BinarySearchFunc(h.held, link.Offset, func(r sequencer.Record, offset int64) int { return cmp.Compare(int64(r.Offset), offset) })
	if !held {
		return sequencer.Record{}, false
	}
	return h.held[i], true
}

func (h *history) load(ctx context.Context, link record.Link) (*record.Section, error) {
	rec, held := h.find(link)
	if !held {
		var err error
		if rec, err = sequencer.At(ctx, h.session.keeper.Log, journalStream, sequencer.Offset(link.Offset)); err != nil {
			return nil, err
		}
	}
	h.typical = len(rec.Data)
	batch, err := record.DecodeBatch(rec.Data)
	for section := new(record.Section); err == nil && len(batch.Items) > 0; {
		err = batch.Items.NextSection(section)
		if err == nil && link.Number != 0 && section.Number == link.Number && bytes.Equal(section.Session, h.session.name) {
			return section, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s at offset %d: %w", journalStream, link.Offset, err)
	}
	return nil, fmt.Errorf("the journal has no section %d of %s at offset %d", link.Number, h.session.name, link.Offset)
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
