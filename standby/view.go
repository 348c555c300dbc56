package standby

import (
	"context"

	"fixvenue/book"
)

// View is an instrument as it stood after one command.
type View struct {
	Seq        book.SeqNum
	Bids, Asks []Level // best first
	Trades     []Trade // newest first
}

// Level is what shows at one price.
type Level = book.Level

// MaxLevels bounds how long a view can keep the book from matching.
const MaxLevels = 100

// View returns up to levels levels of each side of an instrument, and its latest trades. A symbol that the shard
// does not have has neither.
func (e *Engine) View(ctx context.Context, symbol string, levels int) (View, error) {
	var view View
	err := e.look(ctx, func() {
		view = View{Seq: e.commands.Seq, Trades: e.tapes.latest(symbol)}
		view.Bids, view.Asks = e.market.Depth([]byte(symbol), min(max(levels, 1), MaxLevels))
	})
	if err != nil {
		return View{}, err
	}
	return view, nil
}

// look calls read between two records, and returns once what it saw is published and durable, so that an operator
// never sees a trade that a crash could undo.
func (e *Engine) look(ctx context.Context, read func()) error {
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	read()
	last := e.market.Events()
	<-e.turn
	if err := e.awaitPublished(ctx, last); err != nil {
		return err
	}
	return e.Log.Flush(ctx)
}
