package session

import (
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/decimal"
	"fixvenue/spec/record"
)

// List opens for trading each instrument that no shard has listed. The log has the last word on the others.
// It does not wait, since orders for a new instrument follow it to the same shard.
func (k *Keeper) List(instruments []config.Instrument) {
	var asked []config.Instrument
	for _, want := range instruments {
		switch have, listed := k.Instrument(want.Symbol); {
		case !listed:
			cmd := listing(want)
			k.sequencers[want.Shard].Submit(record.AppendCommand(nil, &cmd))
			asked = append(asked, want)
		case have.Instrument != want:
			k.Logger.Warn("the file differs from an instrument that is already listed, and the listing stands; use `fixvenue instruments change` to apply the file's terms, or make the file agree with `fixvenue instruments list`",
				"symbol", have.Symbol, "tick", decimal.Format(int64(have.Tick)), "lot", decimal.Format(int64(have.Lot)), "shard", have.Shard)
		}
	}
	k.mu.Lock()
	k.asked = append(k.asked, asked...)
	k.mu.Unlock()
	k.route()
}

func listing(in config.Instrument) book.Command {
	return book.Command{
		Kind: book.List, Time: Now(), Symbol: []byte(in.Symbol), TickSize: in.Tick, LotSize: in.Lot, Control: &book.Control{Rules: in.Rules},
	}
}

// Watch sequences a book.Watch or a book.RenewWatch. The observer gets what comes of it.
func (k *Keeper) Watch(kind book.CommandKind, symbol string) {
	cmd := book.Command{Kind: kind, Time: Now(), Symbol: []byte(symbol)}
	k.sequencers[k.ShardOf(cmd.Symbol)].Submit(record.AppendCommand(nil, &cmd))
}

// route rebuilds the table behind ShardOf. Should two shards list one symbol, every gateway picks the lower.
func (k *Keeper) route() {
	k.mu.Lock()
	defer k.mu.Unlock()
	routes := map[string]int{}
	for _, instrument := range k.asked {
		routes[instrument.Symbol] = instrument.Shard
	}
	for shard, f := range slices.Backward(k.feeds) {
		f.mu.Lock()
		for symbol := range f.Instruments {
			routes[symbol] = shard
		}
		f.mu.Unlock()
	}
	k.routes.Store(&routes)
}

// ShardOf returns where a symbol trades. An unknown one goes to shard 0, whose book refuses it.
func (k *Keeper) ShardOf(symbol []byte) int {
	if len(k.feeds) == 1 {
		return 0
	}
	return (*k.routes.Load())[string(symbol)]
}
