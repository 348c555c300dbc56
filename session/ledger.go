package session

import (
	"context"
	"encoding/json"
	"math/bits"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ledger is what the journal says of every session. Each gateway that reads the journal arrives at the same one.
type ledger struct {
	sequencer.Filter
	Chain           record.Chain // only the journal's goroutine uses it
	Accounts        map[string]*account
	Settings        map[string]json.RawMessage
	SettingsVersion int

	section record.Section
}

// account is one session's place in the ledger.
type account struct {
	Owner sequencer.Owner
	record.Position
	// Trail links to the sections whose numbers are prefixes, in binary, of the latest one's: for 13, those are
	// 8, 12 and 13. They are all that later sections can skip back to.
	Trail   []record.Link
	Refused refusedIDs `json:",omitempty"`

	claiming bool // this gateway is taking the session over
}

// weigh turns a record into the messages by which checkpoints are paced.
func weigh(rec sequencer.Record) int64 {
	const typicalMessage = 200
	return int64(sequencer.RecordWeight + len(rec.Data)/typicalMessage)
}

func (l *ledger) account(name []byte) *account {
	a := l.Accounts[string(name)]
	if a == nil {
		a = &account{Position: record.Position{Mark: record.Mark{NextOut: 1}, NextIn: 1}}
		l.Accounts[string(name)] = a
	}
	return a
}

// links returns the latest section, and the one that the section after it skips back to.
func (a *account) links() (latest, skip record.Link) {
	if len(a.Trail) > 0 {
		latest = a.Trail[len(a.Trail)-1]
	}
	if kept := a.kept(latest.Number + 1); len(kept) > 0 {
		skip = kept[len(kept)-1]
	}
	return latest, skip
}

// kept returns the part of the trail that section number still needs.
func (a *account) kept(number uint64) []record.Link {
	return a.Trail[:max(0, len(a.Trail)-bits.TrailingZeros64(number))]
}

// catchUp reads what other gateways have journalled.
func (k *Keeper) catchUp(ctx context.Context) error {
	return sequencer.CatchUp(ctx, k.Log, journalStream, k.ledger.Next, k.post)
}

// post enters the journal's next record in the ledger.
func (k *Keeper) post(rec sequencer.Record) error {
	k.unsaved.Add(weigh(rec))
	k.ledger.Chain.Add(rec.Data)
	k.mu.Lock()
	defer k.mu.Unlock()
	batch, ok, err := k.ledger.Admit(rec)
	if !ok {
		return err
	}
	for section := &k.ledger.section; len(batch.Items) > 0; {
		if err := batch.Items.NextSection(section); err != nil {
			return err
		}
		if section.Epoch == 0 {
			if err := k.ledger.enterSettings(section); err != nil {
				return err
			}
			continue
		}
		a := k.ledger.account(section.Session)
		switch {
		case !a.Owner.Admit(section.Epoch, batch.Writer):
		case section.Number == 0:
			k.fenced(string(section.Session), a.Owner)
		default:
			a.Mark, a.NextIn, a.Cursors = section.Mark, section.NextIn, append(a.Cursors[:0], section.Cursors...)
			a.Dialect, a.Spent = section.Dialect, append(a.Spent[:0], section.Spent...)
			a.Began, a.Rewinds, a.Gatherings = section.Began, section.Rewinds, section.Gatherings
			a.Firm = append(a.Firm[:0], section.Firm...)
			a.Refused.add(section.Refused...)
			a.Trail = append(a.kept(section.Number), record.Link{Offset: int64(rec.Offset), Number: section.Number, Mark: section.Mark})
			for shard, cursor := range a.Cursors[:min(len(a.Cursors), len(k.feeds))] {
				k.feeds[shard].delivered(section.Session, cursor.Event)
			}
		}
	}
	return nil
}

// fenced drops our hold on a session that has a new owner. The caller holds mu.
func (k *Keeper) fenced(name string, owner sequencer.Owner) {
	if s := k.owned[name]; s != nil && s.owner != owner {
		delete(k.owned, name)
		s.lose(ErrDeposed)
	}
}
