package operate

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/session"
)

// Market is the venue's state, its instruments and its kill switches.
type Market struct {
	State          State        `json:"state"`
	Instruments    []Instrument `json:"instruments"`
	KilledSessions []string     `json:"killed_sessions"`
	KilledFirms    []string     `json:"killed_firms"`
}

// State is the name of a book.TradingState.
type State string

// The states that an operator can set.
const (
	Open       State = "open"
	CancelOnly State = "cancel_only"
	Halted     State = "halted"
)

var (
	states       = []State{book.Open: Open, book.CancelOnly: CancelOnly, book.Halted: Halted, book.Closed: "closed"}
	statePhrases = []string{book.Open: "is open", book.CancelOnly: "takes only cancels", book.Halted: "is halted", book.Closed: "is closed by the schedule"}
)

// Market returns it as this gateway has read it.
func (p *Panel) Market() Market {
	m := p.Keeper.Market()
	market := Market{states[slices.Min(m.States)], []Instrument{}, append([]string{}, m.KilledSessions...), append([]string{}, m.KilledFirms...)}
	for _, in := range m.Instruments {
		market.Instruments = append(market.Instruments, Instrument{in.Entry(), states[in.State]})
	}
	return market
}

func (b By) control() *book.Control { return &book.Control{Operator: b.Operator, Comment: b.Reason} }

// SetState halts or resumes an instrument, or with no symbol the venue.
func (p *Panel) SetState(ctx context.Context, symbol string, state State, by By) (Done, error) {
	control, i := by.control(), slices.Index(states[:book.Closed], state)
	if i < 0 {
		return Done{}, Refuse(Invalid, "state: %.40q is not known; use open, cancel_only or halted", state)
	}
	control.State = book.TradingState(i)
	if symbol != "" {
		if _, err := p.instrument(ctx, symbol); err != nil {
			return Done{}, err
		}
	}
	if _, err := p.Keeper.Operate(ctx, book.Command{Kind: book.SetState, Symbol: []byte(symbol), Control: control}); err != nil {
		return Done{}, refusedByBook(err)
	}
	if symbol == "" {
		return done("The venue %s.", statePhrases[p.Keeper.State()]), nil
	}
	in, _ := p.Keeper.Instrument(symbol)
	if in.State != control.State {
		return done("%s is set to %s, but the whole venue %s.", symbol, state, statePhrases[in.State]), nil
	}
	return done("%s %s.", symbol, statePhrases[in.State]), nil
}

// Bust cancels a trade, and tells both sides.
func (p *Panel) Bust(ctx context.Context, tradeID string, by By) (Done, error) {
	id, err := strconv.ParseUint(tradeID, 10, 63)
	if err != nil || id == 0 {
		return Done{}, Refuse(Invalid, "%.40q is not a trade ID; give the number in the fill's report, or in `fixvenue instruments book`", tradeID)
	}
	control := by.control()
	control.TradeID = book.TradeID(id)
	_, err = p.Keeper.Operate(ctx, book.Command{Kind: book.Bust, Control: control})
	if errors.Is(err, session.Refusal{Reason: book.UnknownTrade}) && p.pruned(ctx, int(id/book.IDsPerShard)) {
		return Done{}, Refuse(Unknown, "trade %d is not in the live log; check its ID, but one that has been pruned can no longer be busted", id)
	}
	return done("Trade %d is busted, and both sides are told.", id), refusedByBook(err)
}

// pruned reports whether a shard is known to have lost its first events to a prune.
func (p *Panel) pruned(ctx context.Context, shard int) bool {
	if shard >= p.Config.Shards {
		return false
	}
	first, err := sequencer.First(ctx, p.Keeper.Log, sequencer.Stream{Topic: sequencer.Events, Shard: shard})
	return err == nil && first > 0
}
