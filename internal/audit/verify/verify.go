// Package verify proves that a venue's record is whole: that the journal is the chain that its gateways wrote and
// that digests kept elsewhere describe, and that requests, commands, events and reports agree. It trusts no index
// and no snapshot, and it may run while the venue does.
package verify

import (
	"context"
	"crypto/ed25519"
	"errors"
	"sync"

	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
)

// Options is what to check.
type Options struct {
	Digests   []Digest
	Keys      []ed25519.PublicKey // trusted to have signed the archive
	ChainOnly bool                // leave out the reconciliation, which needs the matching rules of the release that traded
	Partial   bool                // accept that the start of the history is not at hand, and check the chain from there
}

// Result is what was checked, and what was found.
type Result struct {
	Faults     []*Fault `json:"faults"`
	Head       Digest   `json:"digest"` // of the records checked
	Live       bool     `json:"live"`   // false of an archive alone
	Files      int      `json:"archive_files"`
	Skipped    uint64   `json:"skipped"`    // records from before the history at hand
	Unvouched  uint64   `json:"unvouched"`  // the last records, which neither a later one nor a digest confirms
	Reconciled bool     `json:"reconciled"` // and so the counts after Messages are set
	Messages   uint64   `json:"messages"`
	Requests   uint64   `json:"requests"`
	Commands   uint64   `json:"commands"`
	Events     uint64   `json:"events"`
	Reports    uint64   `json:"reports"`
	Unanswered uint64   `json:"unanswered"` // requests whose answers have yet to be sent
	Unsent     uint64   `json:"unsent"`     // events that wait for their members
}

type run struct {
	Options
	Result
	store       *store.Store
	origin      *sequencer.Position
	reconciling bool
	ends        struct{ reports, requests sequencer.Offset } // in the journal
	meter       meter
	ledger      ledger
	shards      []*shard
}

// Source opens a history and checks it. Damage that keeps it from opening is a fault too.
func Source(ctx context.Context, source store.Source, opts Options) (*Result, error) {
	source.Damaged = true
	s, err := store.Open(ctx, source)
	if fault, ok := errors.AsType[*Fault](spot{}.blame(err)); ok {
		return &Result{Faults: []*Fault{fault}}, nil
	}
	if err != nil {
		return nil, err
	}
	result, err := Run(ctx, s, opts)
	return result, errors.Join(err, s.Close())
}

// Run checks a history. An error means that it could not, and says nothing of whether the record is whole.
func Run(ctx context.Context, s *store.Store, opts Options) (*Result, error) {
	r := &run{Options: opts, store: s, ledger: ledger{accounts: map[string]*account{}, venueShards: s.Shards()}}
	r.Faults, r.Live = []*Fault{}, s.Live() != nil
	if err := r.note(r.check(ctx)); err != nil {
		return nil, err
	}
	if damage := s.Damage(); damage != nil {
		// It may well be the cause of whatever else was found.
		rest, at := r.Faults, r.ledger.at
		r.Faults, at.offset = nil, r.ends.requests
		if err := r.note(at.blame(damage)); err != nil {
			return nil, err
		}
		r.Faults = append(r.Faults, rest...)
	}
	return &r.Result, nil
}

// note keeps a fault, and returns any other error.
func (r *run) note(err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok {
		r.Faults = append(r.Faults, fault)
		return nil
	}
	return err
}

func (r *run) check(ctx context.Context) (err error) {
	if err := r.checkArchive(ctx); err != nil {
		return spot{}.blame(err)
	}
	if r.origin, err = r.store.Origin(ctx); err != nil {
		return spot{stream: store.Journal}.blame(err)
	}
	if r.Skipped = r.origin.Chain.Seen; r.Skipped > 0 && !r.Partial {
		return spot{stream: store.Journal}.fault(Missing, "the first %d records are in neither the live log nor the archive: "+
			"add --archive with the directory that has every earlier day, or --partial to check the chain from there on", r.Skipped)
	}
	r.reconciling = r.Skipped == 0 && !r.ChainOnly
	if err := r.findEnds(ctx); err != nil {
		return err
	}
	defer r.meter.finish()

	var (
		side               sync.WaitGroup
		diverged           []error
		journalErr, failed error
	)
	side.Go(func() { journalErr = r.readJournal(ctx) })
	for i := 0; i < len(r.shards) && failed == nil; i++ { // one at a time, so that there is one book in memory
		var divergence error
		if divergence, failed = r.replay(ctx, r.shards[i]); divergence != nil {
			diverged = append(diverged, divergence)
		}
	}
	side.Wait()
	if err := errors.Join(r.note(journalErr), r.note(failed)); err != nil {
		return err
	}
	for i := 0; i < len(r.shards) && len(r.Faults) == 0; i++ {
		if err := r.note(r.reconcileRequests(ctx, r.shards[i])); err != nil {
			return err
		}
	}
	for _, divergence := range diverged {
		if err := r.note(divergence); err != nil {
			return err
		}
	}
	if len(r.Faults) > 0 || !r.reconciling {
		return nil
	}
	err = r.reconcileReports(ctx)
	r.Reconciled = err == nil
	return err
}

// findEnds fixes what is checked of a venue that is running. It goes from effects to causes, so that each report
// has its event, each event and snapshot its command, and each command its request.
func (r *run) findEnds(ctx context.Context) (err error) {
	end := func(stream sequencer.Stream) (offset sequencer.Offset) {
		if err == nil {
			offset, err = r.store.End(ctx, stream)
		}
		return offset
	}
	r.ends.reports = end(store.Journal)
	for number := 0; r.reconciling && number < r.store.Shards(); number++ {
		s := newShard(number)
		if err == nil {
			err = r.readSnapshots(ctx, s)
		}
		s.eventsEnd = end(s.events.stream)
		s.commandsEnd = end(s.commands.stream)
		r.shards = append(r.shards, s)
	}
	r.ends.requests = end(store.Journal)
	r.meter.start(r)
	return err
}
