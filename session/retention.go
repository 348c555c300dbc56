package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// ReadPosition returns where a saved checkpoint stands in the journal and the events.
func ReadPosition(r io.Reader) (*sequencer.Position, error) {
	var state checkpoint
	if err := json.NewDecoder(r).Decode(&state); err != nil {
		return nil, err
	}
	p := &sequencer.Position{Chain: state.Ledger.Chain}
	p.Journal.Filter, p.Journal.Owners = state.Ledger.Filter, map[string]*sequencer.Owner{}
	for name, a := range state.Ledger.Accounts {
		p.Journal.Owners[name] = &a.Owner
	}
	for _, f := range state.Feeds {
		p.Events = append(p.Events, f.Reader)
	}
	return p, nil
}

// Hold is a reason to keep a stream's records from an offset on.
type Hold struct {
	Stream sequencer.Stream
	From   sequencer.Offset
	Reason string
}

// Holds returns what the sessions may still need from before the ends of the logs. It only reads. As the logs grow,
// a hold can move forward but never back, so the answer stays safe while the venue runs.
func Holds(ctx context.Context, opts Options) ([]Hold, error) {
	k, err := Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer k.die()
	var holds []Hold
	for _, name := range slices.Sorted(maps.Keys(k.ledger.Accounts)) {
		a := k.ledger.Accounts[name]
		s := &Session{keeper: k, name: []byte(name), position: a.Position}
		s.latest, _ = a.links()
		if holds, err = s.appendHolds(ctx, holds); err != nil {
			return nil, err
		}
	}
	for _, f := range k.feeds {
		first, err := sequencer.First(ctx, k.Log, f.stream)
		if err != nil {
			return nil, err
		}
		// Another gateway may have joined the oldest parcel to earlier ones, but never into one wider than this.
		widest := 1 + 4*(f.Reader.Next-first)/(maxParcels-1)
		for _, name := range slices.Sorted(maps.Keys(f.Mailboxes)) {
			if parcels := f.Mailboxes[name].Parcels; len(parcels) > 0 {
				holds = append(holds, Hold{f.stream, max(first, parcels[0].From-widest), name + " has reports that it has not been sent"})
			}
		}
	}
	return holds, nil
}

func (s *Session) appendHolds(ctx context.Context, holds []Hold) ([]Hold, error) {
	link, err := s.firstResendable(ctx)
	if err != nil {
		return nil, err
	}
	if link.Number != 0 {
		reason := fmt.Sprintf("%s may ask for a resend of anything since its numbers were last reset", s.name)
		holds = append(holds, Hold{journalStream, sequencer.Offset(link.Offset), reason})
	}
	for shard, cursor := range s.position.Cursors {
		if cursor.Unanswered == 0 {
			continue
		}
		if link, err = s.firstUnanswered(ctx, shard); err != nil {
			return nil, err
		}
		holds = append(holds, Hold{journalStream, sequencer.Offset(link.Offset), fmt.Sprintf("%s has a request whose answer it has not been sent", s.name)})
	}
	return holds, nil
}

// firstResendable finds the oldest section that a resend can load: the first to have sent something since the reset.
func (s *Session) firstResendable(ctx context.Context) (oldest record.Link, _ error) {
	reset := record.Mark{Resets: s.position.Resets, NextOut: 1}
	for link := s.latest; link.Number != 0 && reset.Before(link.Mark); {
		section, err := s.load(ctx, link)
		if err != nil {
			return oldest, err
		}
		if oldest, link = link, section.Skip; link.Number == 0 || !reset.Before(link.Mark) {
			link = section.Previous
		}
	}
	return oldest, nil
}

// firstUnanswered finds the oldest section that a takeover loads for a shard.
func (s *Session) firstUnanswered(ctx context.Context, shard int) (record.Link, error) {
	link, wanted := s.latest, s.position.Cursors[shard].Unanswered
	for {
		section, err := s.load(ctx, link)
		if err != nil {
			return link, err
		}
		taken, err := entriesOf(section, record.Taken)
		for _, entry := range taken {
			if entry.Shard == shard || entry.Shard == record.AllShards {
				wanted--
			}
		}
		if err != nil || wanted <= 0 {
			return link, err
		}
		link = section.Cursors[shard].Earlier
	}
}
