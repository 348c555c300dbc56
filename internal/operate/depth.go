package operate

import (
	"context"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/standby"
)

// Book is an instrument's best levels and latest trades.
type Book struct {
	Symbol string  `json:"symbol"`
	Bids   []Level `json:"bids"`
	Asks   []Level `json:"asks"`
	Trades []Trade `json:"trades"`
}

// Level is what shows at one price.
type Level struct {
	Price    string `json:"price"`
	Quantity string `json:"quantity"`
	Orders   int64  `json:"orders"`
}

// Trade is one trade.
type Trade struct {
	ID       string    `json:"trade_id"`
	Time     time.Time `json:"time"`
	Price    string    `json:"price"`
	Quantity string    `json:"quantity"`
	Side     string    `json:"side"` // the taker's
	Busted   bool      `json:"busted,omitempty"`
}

// Book asks an engine of the instrument's shard.
func (p *Panel) Book(ctx context.Context, symbol string) (Book, error) {
	in, err := p.instrument(ctx, symbol)
	if err != nil {
		return Book{}, err
	}
	status, err := p.Status(ctx, false)
	if err != nil {
		return Book{}, err
	}
	view, err := status.View(ctx, p.Cluster, in.Shard, symbol)
	b := Book{symbol, levels(view.Bids), levels(view.Asks), []Trade{}}
	for _, t := range view.Trades {
		side := "sell"
		if t.Bought {
			side = "buy"
		}
		b.Trades = append(b.Trades, Trade{strconv.FormatUint(uint64(t.ID), 10), timeOf(t.Time), decimal.Format(int64(t.Price)), decimal.Format(int64(t.Qty)), side, t.Busted})
	}
	return b, err
}

func levels(side []standby.Level) []Level {
	all := []Level{}
	for _, l := range side {
		all = append(all, Level{decimal.Format(int64(l.Price)), decimal.Format(int64(l.Qty)), l.Orders})
	}
	return all
}

func timeOf(t book.Time) time.Time { return time.Unix(0, int64(t)).UTC() }
