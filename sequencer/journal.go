package sequencer

import "fixvenue/spec/record"

// JournalReader tells the journal's sections that count from those that were repeated or came from a deposed
// gateway. The zero value reads from the start. It is stored as JSON in archives and indexes.
type JournalReader struct {
	Filter
	Owners map[string]*Owner // by session

	section record.Section
}

// Verdict is what becomes of a section.
type Verdict uint8

// The verdicts.
const (
	Counts   Verdict = iota
	Repeated         // its batch is in the journal already
	Fenced           // its gateway had been deposed, and never acted on it
)

// Read calls visit for each section of the next record. The section is valid only during the call.
func (r *JournalReader) Read(rec Record, visit func(*record.Section, Verdict) error) error {
	batch, isNew, err := r.Admit(rec)
	for err == nil && len(batch.Items) > 0 {
		if err = batch.Items.NextSection(&r.section); err == nil {
			err = visit(&r.section, r.judge(isNew, batch.Writer))
		}
	}
	return err
}

func (r *JournalReader) judge(isNew bool, writer record.Writer) Verdict {
	if !isNew {
		return Repeated
	}
	if r.section.Epoch == 0 {
		return Counts
	}
	owner := r.Owners[string(r.section.Session)]
	if owner == nil {
		if r.Owners == nil {
			r.Owners = map[string]*Owner{}
		}
		owner = &Owner{}
		r.Owners[string(r.section.Session)] = owner
	}
	if owner.Admit(r.section.Epoch, writer) {
		return Counts
	}
	return Fenced
}

// Clone returns a copy that later records do not change.
func (r *JournalReader) Clone() JournalReader {
	c := JournalReader{Filter: r.Filter.Clone(), Owners: make(map[string]*Owner, len(r.Owners))}
	for session, owner := range r.Owners {
		c.Owners[session] = new(*owner)
	}
	return c
}
