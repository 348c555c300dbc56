package operate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/config"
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

// Target is a session or a firm.
type Target struct{ Session, Firm string }

func (t Target) String() string {
	if t.Firm != "" {
		return "Firm " + t.Firm
	}
	return t.Session
}

// reassignWait bounds how long a kill waits on etcd, without which it must still work.
const reassignWait = 2 * time.Second

// Kill cancels a session's or a firm's orders, and has its new ones refused.
func (p *Panel) Kill(ctx context.Context, target Target, by By) (Done, error) {
	briefly, cancel := context.WithTimeout(ctx, reassignWait)
	defer cancel()
	missed := p.Reassign(briefly, func(s config.Session) bool { return s.Firm == target.Firm })
	outcome, err := p.throwSwitch(ctx, book.Kill, target, by)
	if err == nil && missed != nil {
		err = fmt.Errorf("the firm is killed, but for sessions that must be killed by name: %w", missed)
	}
	result := done("%s can enter no orders until it is released. Orders canceled: %d.", target, outcome.Count)
	result.Canceled = &outcome.Count
	return result, err
}

// Release undoes Kill.
func (p *Panel) Release(ctx context.Context, target Target, by By) (Done, error) {
	_, err := p.throwSwitch(ctx, book.Revive, target, by)
	market, result := p.Keeper.Market(), done("%s is released.", target)
	for _, m := range p.roster.Load().Members() {
		switch {
		case m.CompID == target.Session && slices.Contains(market.KilledFirms, m.Firm):
			result.Message += " Its firm " + m.Firm + " is still killed."
		case m.Firm == target.Firm && slices.Contains(market.KilledSessions, m.CompID):
			result.Message += " Its session " + m.CompID + " is still killed."
		}
	}
	return result, err
}

// throwSwitch refuses a name that it does not know, since a slip of the keys must not pass for a kill.
func (p *Panel) throwSwitch(ctx context.Context, kind book.CommandKind, t Target, by By) (session.Outcome, error) {
	members, market := p.apply(), p.Keeper.Market()
	if t.Firm != "" {
		ofFirm := func(s config.Session) bool { return s.Firm == t.Firm }
		if !slices.ContainsFunc(members.Sessions(), ofFirm) && !slices.Contains(market.KilledFirms, t.Firm) {
			return session.Outcome{}, Refuse(Unknown, "no session has the firm %.80q; `fixvenue sessions list` shows them", t.Firm)
		}
	} else if _, err := member(members, t.Session); err != nil && !slices.Contains(append(p.Keeper.Known(), market.KilledSessions...), t.Session) {
		return session.Outcome{}, err
	}
	control := by.control()
	control.Target, control.Firm = t.Session, t.Firm
	outcome, err := p.Keeper.Operate(ctx, book.Command{Kind: kind, Control: control})
	return outcome, refusedByBook(err)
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
	return done("Trade %d is busted, and both sides are told.", id), refusedByBook(err)
}

func refusedByBook(err error) error {
	refusal, refused := errors.AsType[session.Refusal](err)
	switch {
	case !refused:
		return err
	case refusal.Reason == book.UnknownSymbol || refusal.Reason == book.UnknownTrade:
		return Refusal{Unknown, err}
	}
	return Refusal{Conflict, err}
}
