package standby

import (
	"slices"

	"fixvenue/book"
)

// MaxTrades is how many of an instrument's trades a replica remembers.
const MaxTrades = 50

// Trade is one trade, as the public sees it.
type Trade struct {
	ID     book.TradeID
	Time   book.Time
	Price  book.Price
	Qty    book.Qty
	Bought bool `json:",omitempty"` // the taker was the buyer
	Busted bool `json:",omitempty"`
}

// tapes holds the latest trades of each instrument that has had one, by symbol.
type tapes map[string]*tape

// tape is a ring, so that a trade allocates nothing.
type tape struct {
	Trades []Trade
	Oldest int
}

// note takes the maker's Traded event, or a Busted one.
func (all tapes) note(ev *book.Event) {
	t := all[string(ev.Symbol)]
	if t == nil {
		t = &tape{}
		all[string(ev.Symbol)] = t
	}
	trade := Trade{ID: ev.TradeID, Time: ev.Time, Price: ev.LastPx, Qty: ev.LastQty, Bought: ev.Side != book.Buy}
	switch {
	case ev.Kind == book.Busted:
		if i := slices.IndexFunc(t.Trades, func(t Trade) bool { return t.ID == ev.TradeID }); i >= 0 {
			t.Trades[i].Busted = true
		}
	case len(t.Trades) < MaxTrades:
		t.Trades = append(t.Trades, trade)
	default:
		t.Trades[t.Oldest], t.Oldest = trade, (t.Oldest+1)%MaxTrades
	}
}

// latest returns a copy of an instrument's trades, newest first.
func (all tapes) latest(symbol string) []Trade {
	t := all[symbol]
	if t == nil {
		return nil
	}
	trades := slices.Concat(t.Trades[t.Oldest:], t.Trades[:t.Oldest])
	slices.Reverse(trades)
	return trades
}

func (all tapes) clone() tapes {
	copied := make(tapes, len(all))
	for symbol, t := range all {
		copied[symbol] = &tape{slices.Clone(t.Trades), t.Oldest}
	}
	return copied
}
