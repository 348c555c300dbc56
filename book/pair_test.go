package book_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fixvenue/book"
	"fixvenue/book/reference"
)

// pair runs the book and the reference side by side, and checks what must hold of every command.
type pair struct {
	t         *testing.T
	market    *book.Market
	reference *reference.Market
	seq       book.SeqNum
	events    book.EventNum
	feed      feed
}

const (
	shard   = 3
	firstID = 3_000_000_000_000_000
)

func newPair(t *testing.T, bounds book.Bounds) *pair {
	if bounds == book.StandardBounds() {
		return &pair{t: t, market: book.New(shard), reference: reference.New(shard)}
	}
	return &pair{t: t, market: book.NewBounded(shard, bounds), reference: reference.NewBounded(shard, bounds)}
}

// apply numbers a command, and returns a copy of its events.
func (p *pair) apply(cmd book.Command) []book.Event {
	p.seq++
	cmd.Seq = p.seq
	wantAnswers := 0
	if cmd.Kind >= book.NewOrder && cmd.Kind <= book.Status || cmd.Kind == book.MassCancel || cmd.Kind == book.MassStatus {
		cmd.Request, wantAnswers = book.RequestID{Resets: 1, MsgSeqNum: uint64(p.seq)}, 1
	}
	var got []book.Event
	p.market.Stream(&cmd, func(batch []book.Event) {
		if got = append(got, detach(batch)...); len(batch) > book.MaxBatch {
			p.t.Fatalf("a batch of %d events", len(batch))
		}
	})
	want := detach(p.reference.Apply(&cmd, nil))
	if !reflect.DeepEqual(got, want) {
		p.t.Fatalf("command %+v (-reference +book):\n%s", cmd, cmp.Diff(want, got))
	}
	answers := 0
	for _, e := range got {
		p.events++
		if e.Seq != cmd.Seq || e.Time != cmd.Time || e.ExecID != firstID+book.ExecID(p.events) {
			p.t.Fatalf("event %d of command %+v is misnumbered: %+v", p.events, cmd, e)
		}
		if e.Request == (book.RequestID{}) {
			continue
		}
		if answers++; e.Request != cmd.Request || !bytes.Equal(e.Session, cmd.Session) {
			p.t.Fatalf("the answer to %+v is misaddressed: %+v", cmd, e)
		}
	}
	if len(got) == 0 || answers != wantAnswers || p.market.Events() != p.events {
		p.t.Fatalf("command %+v gave %d events and %d answers, and Events is %d, want %d",
			cmd, len(got), answers, p.market.Events(), p.events)
	}
	p.feed.follow(p.t, p.market, got)
	return got
}

// detach gives events text of their own, with nil for none.
func detach(events []book.Event) []book.Event {
	for i := range events {
		e := &events[i]
		for _, text := range []*[]byte{&e.Session, &e.Firm, &e.Symbol, &e.ClOrdID, &e.OrigClOrdID, &e.StatusReqID, &e.Memo} {
			*text = append([]byte(nil), *text...)
		}
	}
	return events
}
