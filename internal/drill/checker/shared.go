package checker

import (
	"context"
	"fmt"
	"slices"

	"fixvenue/book"
	"fixvenue/book/reference"
	"fixvenue/config"
	"fixvenue/internal/drill/trader"
	"fixvenue/sequencer"
)

// ReplayShared is Replay for a venue with a past and other members, whose books may be too deep for the reference book.
// It replays only the traders' instruments, which are all on one shard. It also looks for the other side of each
// trade, in the log where that is a stranger's, so it goes with CheckOwn.
func ReplayShared(ctx context.Context, log sequencer.Log, instruments []config.Instrument, histories []*trader.History) ([]Breach, error) {
	s := newShard(&findings{}, log, instruments[0].Shard, histories)
	s.partial = true
	for _, in := range instruments {
		s.symbols[in.Symbol] = true
	}
	var (
		commands  sequencer.CommandReader
		naive     = reference.New(s.number)
		events    []book.Event
		strangers = &trader.History{CompID: "another member"}
	)
	apply := func(cmd *book.Command) {
		if len(cmd.Symbol) == 0 || s.symbols[string(cmd.Symbol)] {
			events = naive.Apply(cmd, events[:0])
			s.oweShared(events, strangers)
		}
	}
	if err := s.read(ctx, sequencer.Commands, func(rec sequencer.Record) error { return commands.Read(rec, apply) }); err != nil {
		return nil, fmt.Errorf("replaying %s: %w", s.name, err)
	}
	for _, h := range histories {
		s.compareReports(h)
	}
	s.checkTrades(append(slices.Clone(histories), strangers))
	return s.breaches, nil
}

// oweShared gives strangers their side of each trade with one of the traders. A maker's event follows its taker's.
func (s *shard) oweShared(events []book.Event, strangers *trader.History) {
	var takerIsOurs bool
	for i := range events {
		e := &events[i]
		if !s.symbols[string(e.Symbol)] {
			continue
		}
		ours := s.owe(e)
		if e.Kind == book.Traded && e.Maker && ours != takerIsOurs {
			if ours {
				e = &events[i-1]
			}
			strangers.Reports = append(strangers.Reports, trader.Report{Execution: s.known(executionOf(e, strangers))})
		}
		takerIsOurs = ours
	}
}
