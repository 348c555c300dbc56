package session

import (
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/decimal"
	"fixvenue/spec/record"
)

// instrument is a symbol's terms as its shard has listed them.
type instrument struct {
	Tick book.Price
	Lot  book.Qty
}

// List opens for trading each instrument that no shard has listed. The log has the last word on the others.
// It does not wait, since orders for a new instrument follow it to the same shard.
func (k *Keeper) List(instruments []config.Instrument) {
	var asked []config.Instrument
	for _, want := range instruments {
		switch have, listed := k.listing(want.Symbol); {
		case !listed:
			cmd := book.Command{Kind: book.List, Time: Now(), Symbol: []byte(want.Symbol), TickSize: want.Tick, LotSize: want.Lot}
			k.sequencers[want.Shard].Submit(record.AppendCommand(nil, &cmd))
			asked = append(asked, want)
		case have != want:
			k.Logger.Warn("the file differs from an instrument that is already listed, and the listing stands; to trade on the file's terms, give them a new symbol",
				"symbol", have.Symbol, "tick", decimal.Format(int64(have.Tick)), "lot", decimal.Format(int64(have.Lot)), "shard", have.Shard)
		}
	}
	k.mu.Lock()
	k.asked = append(k.asked, asked...)
	k.mu.Unlock()
	k.route()
}

func (k *Keeper) listing(symbol string) (config.Instrument, bool) {
	shard := k.ShardOf([]byte(symbol))
	f := k.feeds[shard]
	f.mu.Lock()
	defer f.mu.Unlock()
	terms, listed := f.Instruments[symbol]
	return config.Instrument{Symbol: symbol, Tick: terms.Tick, Lot: terms.Lot, Shard: shard}, listed
}

func (f *feed) noteListings(events record.Items) error {
	var ev book.Event
	for len(events) > 0 {
		item, err := events.Next()
		if err == nil {
			err = record.DecodeEvent(item, &ev)
		}
		if err != nil {
			return err
		}
		if ev.Kind == book.Listed && ev.Reason == 0 {
			f.Instruments[string(ev.Symbol)] = instrument{ev.TickSize, ev.LotSize}
		}
	}
	return nil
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
