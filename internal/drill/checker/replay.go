package checker

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"fixvenue/book"
	"fixvenue/book/reference"
	"fixvenue/internal/drill/trader"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Replay runs each shard's commands through the reference book, and returns the ways in which the traders' reports,
// the published events and the latest snapshot differ from the result. The traders must have settled, but the venue
// may still be running.
func Replay(ctx context.Context, log sequencer.Log, shards int, histories []*trader.History) ([]Breach, error) {
	var f findings
	for number := range shards {
		s := newShard(&f, log, number, histories)
		if err := s.check(ctx, histories); err != nil {
			return nil, fmt.Errorf("replaying %s: %w", s.name, err)
		}
	}
	return f.breaches, nil
}

// shard is the replay of one shard.
type shard struct {
	*findings
	log    sequencer.Log
	number int
	name   string

	traders map[string]*trader.History
	symbols map[string]bool
	events  []uint64                      // the hash of each one
	owed    map[string][]trader.Execution // by session
	partial bool                          // only some symbols are replayed, so the IDs that the shard counts out are not known
}

func newShard(f *findings, log sequencer.Log, number int, histories []*trader.History) *shard {
	s := &shard{
		findings: f, log: log, number: number, name: fmt.Sprintf("shard %d", number),
		traders: map[string]*trader.History{}, symbols: map[string]bool{}, owed: map[string][]trader.Execution{},
	}
	for _, h := range histories {
		s.traders[h.CompID] = h
	}
	return s
}

// check reads effects before their causes, so that a venue that is still running cannot get ahead of the replay.
func (s *shard) check(ctx context.Context, histories []*trader.History) error {
	saved, err := s.latestSnapshot(ctx)
	if err != nil {
		return err
	}
	published, err := s.publishedEvents(ctx)
	if err != nil {
		return err
	}
	var (
		commands    sequencer.CommandReader
		naive, full = reference.New(s.number), book.New(s.number)
		events      []book.Event
	)
	apply := func(cmd *book.Command) {
		events = naive.Apply(cmd, events[:0])
		s.note(events)
		events = full.Apply(cmd, events[:0])
	}
	err = s.read(ctx, sequencer.Commands, func(rec sequencer.Record) error {
		if err := commands.Read(rec, apply); err != nil {
			return err
		}
		return saved.follow(rec)
	})
	if err != nil {
		return err
	}
	s.compareEvents(published)
	s.compareSnapshot(saved, full)
	for _, h := range histories {
		s.compareReports(h)
	}
	return nil
}

func (s *shard) read(ctx context.Context, topic sequencer.Topic, visit func(sequencer.Record) error) error {
	return sequencer.CatchUp(ctx, s.log, sequencer.Stream{Topic: topic, Shard: s.number}, 0, visit)
}

func (s *shard) note(events []book.Event) {
	var encoded record.Items
	for i := range events {
		e := &events[i]
		encoded = record.AppendEvent(encoded[:0], e)
		s.events = append(s.events, xxhash.Sum64(encoded))
		if e.Kind == book.Listed {
			s.symbols[string(e.Symbol)] = true
		}
		s.owe(e)
	}
}

// owe notes an event that one of the traders must have been told of, and reports whether it was one.
func (s *shard) owe(e *book.Event) bool {
	h := s.traders[string(e.Session)]
	if h == nil {
		return false
	}
	x := executionOf(e, h)
	ours := x.ClOrdID != 0 || h.Run == ""
	if ours && x.FromBook() {
		s.owed[h.CompID] = append(s.owed[h.CompID], x)
	}
	return ours
}

func (s *shard) publishedEvents(ctx context.Context) ([]uint64, error) {
	var (
		reader sequencer.EventReader
		hashes []uint64
	)
	err := s.read(ctx, sequencer.Events, func(rec sequencer.Record) error {
		events, err := reader.Read(rec)
		for err == nil && len(events) > 0 {
			before := events
			_, err = events.Next()
			hashes = append(hashes, xxhash.Sum64(before[:len(before)-len(events)]))
		}
		return err
	})
	return hashes, err
}

// compareEvents allows the last commands to be unpublished, but only if nobody has been told of them.
func (s *shard) compareEvents(published []uint64) {
	for i, hash := range published {
		if i >= len(s.events) || hash != s.events[i] {
			s.add(EventsDiffer, s.name, "published event %d is not the replay's, which has %d", i+1, len(s.events))
			return
		}
	}
	s.events = published
}

// compareReports stops at the first difference, since the rest would be out of step.
func (s *shard) compareReports(h *trader.History) {
	owed, lastPublished := s.owed[h.CompID], book.ExecID(s.number*book.IDsPerShard+len(s.events))
	for i := range h.Reports {
		switch report := &h.Reports[i]; {
		case !s.symbols[report.Symbol] || !report.FromBook():
			continue
		case len(owed) == 0:
			s.add(ReportsDiffer, h.CompID, "the replay of %s ends before %+v", s.name, *report)
		case s.known(report.Execution) != s.known(inDialect(owed[0], h.Dialect)):
			s.add(ReportsDiffer, h.CompID, "the replay of %s has %+v in place of %+v", s.name, owed[0], *report)
		case report.ExecID > lastPublished && !s.partial:
			s.add(EventsDiffer, s.name, "no published event is behind %+v", *report)
		default:
			owed = owed[1:]
			continue
		}
		return
	}
	for _, e := range owed {
		// These two can happen after the trader has gone.
		if e.Kind != book.Expired && e.Reason != book.Disconnected {
			s.add(ReportsDiffer, h.CompID, "the replay of %s has %+v, which never came", s.name, e)
			return
		}
	}
}

func (s *shard) known(e trader.Execution) trader.Execution {
	if s.partial {
		e.OrderID, e.ExecID, e.TradeID = 0, 0, 0
	}
	return e
}

func executionOf(e *book.Event, h *trader.History) trader.Execution {
	x := trader.Execution{
		Kind: e.Kind, Reason: e.Reason, Status: e.Status, OrderID: e.OrderID, Symbol: string(e.Symbol),
		ClOrdID: h.ParseID(e.ClOrdID), OrigClOrdID: h.ParseID(e.OrigClOrdID),
	}
	if e.Kind != book.CancelRejected && e.Kind != book.ReplaceRejected {
		x.ExecID, x.Side, x.Price, x.Qty = e.ExecID, e.Side, e.Price, e.Qty
		x.CumQty, x.LeavesQty, x.AvgPx = e.CumQty, e.LeavesQty, e.AvgPx
		x.LastPx, x.LastQty, x.TradeID, x.Maker = e.LastPx, e.LastQty, e.TradeID, e.Maker
	}
	return x
}

func inDialect(e trader.Execution, d fix.Dialect) trader.Execution {
	if d == fix.FIX42 {
		e.TradeID, e.Maker = 0, false
	}
	return e
}
