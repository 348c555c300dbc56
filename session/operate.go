package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Outcome is what an operator's command did.
type Outcome struct {
	Count int64 // of orders canceled

	reason book.Reason
}

// Refusal is a book's reason for not carrying out an operator's command.
type Refusal struct{ Reason book.Reason }

func (r Refusal) Error() string { return fix.ReasonOf(r.Reason).Text }

// Operate sequences an operator's command on each shard that it concerns, and returns once their answers are durable.
// cmd needs a Control. If ctx ends first, the command may yet take effect.
func (k *Keeper) Operate(ctx context.Context, cmd book.Command) (Outcome, error) {
	switch {
	case cmd.Kind == book.Bust:
		shard := int(cmd.Control.TradeID / book.IDsPerShard)
		if shard >= k.Shards {
			return Outcome{}, Refusal{book.UnknownTrade}
		}
		legs, err := k.feeds[shard].findTrade(ctx, cmd.Control.TradeID)
		if err != nil {
			return Outcome{}, err
		}
		control := *cmd.Control
		control.Legs, cmd.Symbol, cmd.Control = legs, legs[0].Symbol, &control
		return k.operate(ctx, cmd, shard, shard+1)
	case len(cmd.Symbol) == 0:
		return k.operate(ctx, cmd, 0, k.Shards)
	}
	shard := k.ShardOf(cmd.Symbol)
	return k.operate(ctx, cmd, shard, shard+1)
}

// Add lists an instrument on its shard.
func (k *Keeper) Add(ctx context.Context, in config.Instrument, operator, comment string) error {
	if err := k.CatchUpMarket(ctx); err != nil {
		return err
	}
	if _, listed := k.Instrument(in.Symbol); listed {
		return Refusal{book.AlreadyListed}
	}
	cmd := listing(in)
	cmd.Control.Operator, cmd.Control.Comment = operator, comment
	_, err := k.operate(ctx, cmd, in.Shard, in.Shard+1)
	k.route()
	return err
}

func (k *Keeper) operate(ctx context.Context, cmd book.Command, first, end int) (Outcome, error) {
	control := *cmd.Control
	control.ID, cmd.Control, cmd.Time = rand.Text(), &control, Now()
	if err := k.Note(ctx, []byte(control.Target), record.Entry{Kind: record.Notice, Time: cmd.Time, Data: describe(&cmd)}); err != nil {
		return Outcome{}, err
	}
	answers := make([]chan Outcome, k.Shards)
	for shard := first; shard < end; shard++ {
		answers[shard] = make(chan Outcome, 1)
		k.feeds[shard].awaited.Store(control.ID, answers[shard])
		defer k.feeds[shard].awaited.Delete(control.ID)
		k.sequence(shard, record.AppendCommand(nil, &cmd))
	}
	var sum Outcome
	for shard := first; shard < end; shard++ {
		select {
		case answer := <-answers[shard]:
			sum = Outcome{sum.Count + answer.Count, cmp.Or(sum.reason, answer.reason)}
		case <-ctx.Done():
			return sum, fmt.Errorf("shard %d has not answered, and may carry the command out when it is back: %w", shard, ctx.Err())
		}
	}
	if sum.reason != 0 {
		return sum, Refusal{sum.reason}
	}
	return sum, k.Log.Flush(ctx)
}

func (f *feed) answer(ev *book.Event) {
	if awaited, ok := f.awaited.LoadAndDelete(ev.Control.ID); ok {
		awaited.(chan Outcome) <- Outcome{ev.Count, ev.Reason}
	}
}

var stateVerbs = [...]string{book.Open: "resume", book.CancelOnly: "allow only cancels in", book.Halted: "halt", book.Closed: "close"}

// describe puts the command in the journal too, where the hash chain vouches for who gave it.
func describe(cmd *book.Command) []byte {
	c := cmd.Control
	subject := cmp.Or(string(cmd.Symbol), "the venue")
	if c.Firm != "" {
		subject = "firm " + c.Firm
	} else if c.Target != "" {
		subject = "session " + c.Target
	}
	verb := map[book.CommandKind]string{
		book.List: "list", book.Amend: "change", book.SetState: stateVerbs[min(c.State, book.Closed)], book.Kill: "kill",
		book.Revive: "release", book.Bust: fmt.Sprintf("bust trade %d in", c.TradeID),
	}[cmd.Kind]
	return notice(c.Operator, fmt.Sprintf("asked to %s %s", verb, subject), c.Comment)
}

func notice(operator, deed, comment string) []byte {
	return fmt.Appendf(nil, "%s %s: %s", operator, deed, cmp.Or(comment, "no reason given"))
}
