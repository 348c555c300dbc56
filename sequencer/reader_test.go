package sequencer_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func commands(writer record.Writer, counter uint64, cmds ...book.Command) record.Batch {
	batch := record.Batch{Writer: writer, Counter: counter}
	for i := range cmds {
		batch.Items = record.AppendCommand(batch.Items, &cmds[i])
	}
	return batch
}

func order(id string, epoch book.Epoch, resets, seq uint64) book.Command {
	return book.Command{Kind: book.NewOrder, Session: []byte("ALICE"), ClOrdID: []byte(id), Epoch: epoch, Request: book.RequestID{Resets: resets, MsgSeqNum: seq}}
}

func fence(epoch book.Epoch) book.Command {
	return book.Command{Kind: book.Fence, Session: []byte("ALICE"), ClOrdID: []byte("fence"), Epoch: epoch}
}

// read passes the reader through JSON after each record, as a snapshot would.
func read(t *testing.T, batches []record.Batch, apply func(*book.Command)) {
	t.Helper()
	reader := &sequencer.CommandReader{}
	for i, batch := range batches {
		if err := reader.Read(sequencer.Record{Offset: sequencer.Offset(3 * i), Data: batch.Encode()}, apply); err != nil {
			t.Fatal(err)
		}
		saved, err := json.Marshal(reader)
		if reader = new(sequencer.CommandReader); err != nil || json.Unmarshal(saved, reader) != nil {
			t.Fatalf("saving the reader as %s: %v", saved, err)
		}
	}
}

func TestCommandsAreNumberedOnceEach(t *testing.T) {
	a, b := order("a", 1, 0, 2), order("b", 1, 0, 3)
	for name, c := range map[string]struct {
		batches []record.Batch
		want    string
	}{
		"a retried append":      {[]record.Batch{commands(1, 1, fence(1)), commands(1, 1, fence(1)), commands(1, 2, a)}, "1:fence 2:a"},
		"a repeat that is late": {[]record.Batch{commands(1, 1, fence(1)), commands(1, 2, a), commands(1, 1, fence(1))}, "1:fence 2:a"},
		"a deposed gateway":     {[]record.Batch{commands(1, 1, a), commands(2, 1, fence(2)), commands(1, 2, b)}, "1:a 2:fence"},
		"one epoch given twice": {[]record.Batch{commands(1, 1, a), commands(2, 1, b)}, "1:a"},
		"requests resubmitted":  {[]record.Batch{commands(1, 1, a), commands(2, 1, fence(2), order("a", 2, 0, 2), order("b", 2, 0, 3))}, "1:a 2:fence 3:b"},
		"numbers after a reset": {[]record.Batch{commands(1, 1, b, order("c", 1, 1, 2))}, "1:b 2:c"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			read(t, c.batches, func(cmd *book.Command) { got = append(got, fmt.Sprintf("%d:%s", cmd.Seq, cmd.ClOrdID)) })
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestAGatewaysClockCannotDragTheMarkets(t *testing.T) {
	at := func(kind book.CommandKind, d time.Duration) book.Command {
		return book.Command{Kind: kind, Time: book.Time(d)}
	}
	var got []time.Duration
	read(t, []record.Batch{commands(1, 1,
		at(book.Tick, time.Hour), at(book.NewOrder, time.Hour+5), at(book.NewOrder, time.Minute),
		at(book.NewOrder, 99*time.Hour), at(book.NewOrder, 99*time.Hour), at(book.Tick, time.Hour+3*time.Second),
	)}, func(cmd *book.Command) { got = append(got, time.Duration(cmd.Time)-time.Hour) })
	if want := []time.Duration{0, 5, 5, 2 * time.Second, 2 * time.Second, 3 * time.Second}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnUnknownCommandStopsTheReader(t *testing.T) {
	batch := commands(1, 1, book.Command{Kind: 200})
	err := new(sequencer.CommandReader).Read(sequencer.Record{Data: batch.Encode()}, func(*book.Command) { t.Error("it was applied") })
	if err == nil || !strings.Contains(err.Error(), "kind 200") {
		t.Errorf("got %v", err)
	}
}

func TestWritersAreBoundedAndABusyOneIsKept(t *testing.T) {
	var filter sequencer.Filter
	admit := func(writer record.Writer, counter uint64) bool {
		_, ok, err := filter.Admit(sequencer.Record{Data: (&record.Batch{Writer: writer, Counter: counter}).Encode()})
		return ok && err == nil
	}
	for i := range uint64(5000) {
		if !admit(1, i+1) || !admit(record.Writer(i+2), 1) || admit(1, i+1) {
			t.Fatalf("wrong verdict after %d writers", i)
		}
	}
	if len(filter.Writers) != 1024 {
		t.Errorf("%d writers are remembered", len(filter.Writers))
	}
}

func TestEventsAreReadOnceEach(t *testing.T) {
	var reader sequencer.EventReader
	for i, step := range []struct {
		writer      record.Writer
		epoch       book.Epoch
		first, last book.EventNum
		want        string
	}{
		{1, 1, 1, 2, "[1 2]"},
		{2, 2, 1, 0, "[]"},    // a takeover's marker
		{1, 1, 3, 4, "[]"},    // the deposed engine wakes
		{2, 2, 2, 4, "[3 4]"}, // an overlap
		{2, 2, 6, 6, "event 6 follows event 4: records have been lost"},
	} {
		batch := record.Batch{Writer: step.writer, Counter: uint64(i + 1), Epoch: step.epoch, First: step.first}
		for n := step.first; n <= step.last; n++ {
			batch.Items = record.AppendEvent(batch.Items, &book.Event{ExecID: book.ExecID(n)})
		}
		items, err := reader.Read(sequencer.Record{Offset: sequencer.Offset(i), Data: batch.Encode()})
		numbers := []book.ExecID{}
		for len(items) > 0 {
			var ev book.Event
			item, _ := items.Next()
			_ = record.DecodeEvent(item, &ev)
			numbers = append(numbers, ev.ExecID)
		}
		got := fmt.Sprint(numbers)
		if err != nil {
			got = err.Error()
		}
		if got != step.want {
			t.Errorf("step %d: got %s, want %s", i, got, step.want)
		}
	}
}
