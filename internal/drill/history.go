package drill

import (
	"context"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/sequencer/kafkalog"
	"fixvenue/spec/record"
)

// commandsPerOrder is the length of the history for each order that it leaves resting.
const commandsPerOrder = 10

// writeHistory puts other members' trading straight into the log. The engines and gateways work through it as usual,
// so the events, snapshots and checkpoints are those that the venue would have.
func writeHistory(ctx context.Context, r *run) error {
	if err := r.crowd.Settle(ctx); err != nil {
		return err
	}
	r.note("pausing the traders, to write %d commands that leave %d orders resting", commandsPerOrder*r.Orders, r.Orders)
	log, err := kafkalog.Open(ctx, r.venue.Kafka, sequencer.Streams(r.venue.Shards))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	appender := sequencer.NewAppender(sequencer.Patient(log, quiet), sequencer.Stream{Topic: sequencer.Commands})
	items := record.AppendCommand(nil, &book.Command{Kind: book.List, Symbol: pastSymbol, TickSize: 1, LotSize: 1})
	for i := range r.Orders {
		// Batches are of the size that a gateway under heavy load would write.
		if items = appendPast(items, i); len(items) > 64<<10 || i == r.Orders-1 {
			if _, err := appender.Append(ctx, record.Batch{Items: items}); err != nil {
				return err
			}
			items = items[:0]
		}
	}
	return do(ctx, r, look, begin, trade)
}

var (
	pastSymbol   = []byte("PAST")
	pastSessions = [][]byte{[]byte("PAST1"), []byte("PAST2"), []byte("PAST3"), []byte("PAST4")}
)

// appendPast adds an order that stays, then three that are canceled, and one that two others trade with.
func appendPast(items record.Items, i int) record.Items {
	const middle, levels = 100_000, 1000
	next := int64(i * commandsPerOrder)
	cmd := book.Command{
		Time: book.Time(time.Now().UnixNano()), Session: pastSessions[i%len(pastSessions)], Symbol: pastSymbol,
		Side: book.Buy, OrdType: book.LimitOrder, TimeInForce: book.GTC, Qty: 2,
	}
	add := func(kind book.CommandKind) {
		next++
		if cmd.OrigClOrdID = nil; kind == book.Cancel {
			cmd.OrigClOrdID = cmd.ClOrdID
		}
		cmd.Kind, cmd.ClOrdID = kind, strconv.AppendInt(nil, next, 10)
		items = record.AppendCommand(items, &cmd)
	}
	cmd.Price = book.Price(middle - 1 - i%levels)
	add(book.NewOrder)
	for range 3 {
		add(book.NewOrder)
		add(book.Cancel)
	}
	cmd.Price = middle
	add(book.NewOrder)
	cmd.Side, cmd.Qty = book.Sell, 1
	add(book.NewOrder)
	add(book.NewOrder)
	return items
}
