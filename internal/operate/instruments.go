package operate

import (
	"context"
	"encoding/json"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/metrics"
	"fixvenue/session"
)

// Instrument is a listing as it stands.
type Instrument struct {
	config.InstrumentEntry
	State State `json:"state"`
}

// instrument finds a symbol, even one that another gateway has only just listed.
func (p *Panel) instrument(ctx context.Context, symbol string) (session.Instrument, error) {
	in, listed := p.Keeper.Instrument(symbol)
	if !listed {
		ctx, cancel := context.WithTimeout(ctx, control.GlanceWait)
		defer cancel()
		_ = p.Keeper.CatchUpMarket(ctx) // what has been read will have to do
		in, listed = p.Keeper.Instrument(symbol)
	}
	if !listed {
		return in, Refuse(Unknown, "there is no instrument %.40q; `fixvenue instruments list` shows them, and case matters", symbol)
	}
	return in, nil
}

// requireEngine keeps a change from queueing for a shard that is down, where the next would not see it, and would undo it.
func (p *Panel) requireEngine(shard int) error {
	if p.Keeper.Silence()[shard] > metrics.MaxSilence {
		return Refuse(Conflict, "no engine of shard %d is at work; start one, and try again", shard)
	}
	return nil
}

// AddInstrument opens one for trading.
func (p *Panel) AddInstrument(ctx context.Context, terms config.Keys, by By) (Done, error) {
	in, err := p.Config.ReadInstrument(terms)
	if err != nil {
		return Done{}, invalid(err)
	}
	err = p.alone(ctx, func() error {
		if err := p.requireEngine(in.Shard); err != nil {
			return err
		}
		return p.Keeper.Add(ctx, in, by.Operator, by.Reason)
	})
	return done("%s is listed on shard %d.", in.Symbol, in.Shard), refusedByBook(err)
}

// ChangeInstrument changes some of an instrument's terms, and keeps the rest.
func (p *Panel) ChangeInstrument(ctx context.Context, symbol string, changes config.Keys, by By) (Done, error) {
	if len(changes) == 0 {
		return Done{}, Refuse(Invalid, "there is nothing to change; give at least one of the instrument's keys")
	}
	return done("%s is changed.", symbol), p.alone(ctx, func() error {
		if err := p.Keeper.CatchUpMarket(ctx); err != nil {
			return err
		}
		old, err := p.instrument(ctx, symbol)
		if err != nil {
			return err
		}
		in, err := p.Config.ReadInstrument(amended(config.KeysOf(old.Entry()), changes))
		if err != nil {
			return invalid(err)
		}
		if in.Symbol != old.Symbol || in.Shard != old.Shard {
			return Refuse(Invalid, "an instrument's symbol and shard cannot change; list it under a new symbol")
		}
		if err := p.requireEngine(in.Shard); err != nil {
			return err
		}
		control := by.control()
		control.Rules = in.Rules
		_, err = p.Keeper.Operate(ctx, book.Command{Kind: book.Amend, Symbol: []byte(symbol), TickSize: in.Tick, LotSize: in.Lot, Control: control})
		return refusedByBook(err)
	})
}

// amended changes the keys under auto_halt one by one too. Without its move, there is no halt.
func amended(keys, changes config.Keys) config.Keys {
	const halt = "auto_halt"
	var old, changed config.Keys
	_ = json.Unmarshal(keys[halt], &old) // it may have none
	keys = keys.With(changes)
	if json.Unmarshal(changes[halt], &changed) == nil && changed != nil {
		merged := old.With(changed)
		if keys[halt] = config.JSON(merged); len(merged) == 0 || changed["move"] != nil && merged["move"] == nil {
			delete(keys, halt)
		}
	}
	return keys
}
