package verify_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// forge edits the first shard's commands, and makes its events again to match. The journal is left alone.
func (h history) forge(t *testing.T, edit func(*book.Command)) {
	t.Helper()
	var reader sequencer.CommandReader
	market := book.New(0)
	for i, data := range h[commands] {
		batch, caused := must.Get(record.DecodeBatch(data)), must.Get(record.DecodeBatch(h[events][i]))
		items := batch.Items
		for batch.Items = nil; len(items) > 0; {
			var cmd book.Command
			must.Do(record.DecodeCommand(must.Get(items.Next()), &cmd))
			edit(&cmd)
			batch.Items = record.AppendCommand(batch.Items, &cmd)
		}
		h[commands][i], caused.First, caused.Items = batch.Encode(), market.Events()+1, nil
		must.Do(reader.Read(sequencer.Record{Offset: sequencer.Offset(i), Data: h[commands][i]}, func(cmd *book.Command) {
			for _, ev := range market.Apply(cmd, nil) {
				caused.Items = record.AppendEvent(caused.Items, &ev)
			}
		}))
		h[events][i] = caused.Encode()
	}
}

func TestAForgeryThatChangesNothingIsNoFault(t *testing.T) {
	h := generate(t)
	if h.forge(t, func(*book.Command) {}); len(h.verify(t).Faults) > 0 {
		t.Fatal(h.verify(t).Faults)
	}
}

func TestEveryEventOfALargeCommandIsCompared(t *testing.T) {
	h := generateSome(t, 20_000)
	last := len(h[commands])
	for _, stream := range []sequencer.Stream{commands, events} {
		batch := must.Get(record.DecodeBatch(h[stream][last-1]))
		batch.Counter++
		batch.Items = record.AppendCommand(nil, &book.Command{Kind: book.Tick, Time: book.Time(time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC).UnixNano())})
		h[stream] = append(h[stream], batch.Encode())
	}
	h.forge(t, func(*book.Command) {})
	if r := h.verify(t); !r.Reconciled || r.Unsent <= book.MaxBatch {
		t.Fatalf("with the day's orders expired, got %+v", r)
	}
	h[events][last][bytes.LastIndex(h[events][last], []byte("ACCT"))] = 'X'
	expect(t, h.verify(t), verify.Mismatch, "is not what command")
}

func TestASnapshotMustBeWhatTheCommandsMake(t *testing.T) {
	for name, forge := range map[string]func(*store.Replica){
		"nothing": func(*store.Replica) {},
		"its orders taken out": func(r *store.Replica) {
			r.Market.Apply(&book.Command{Kind: book.MassCancel, Session: []byte("FIRM1"), ClOrdID: []byte("x")}, nil)
		},
		"its time moved":         func(r *store.Replica) { r.Commands.Clock-- },
		"commands to be skipped": func(r *store.Replica) { r.Commands.Next += 1e6 },
	} {
		t.Run(name, func(t *testing.T) {
			log := simlog.New()
			must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 600, SnapshotEvery: 50}))
			s := store.Over(log, store.Source{Config: &config.Venue{Shards: 1}})
			replica := must.Get(s.Replica(t.Context(), 0, func(book.SeqNum, book.Time) bool { return true }))
			forge(replica)
			shelf := sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: sequencer.Snapshots}, Logger: slog.Default()}
			must.Do(shelf.Save(t.Context(), func(w io.Writer) error {
				must.Do(json.NewEncoder(w).Encode(&replica.Readers))
				_, err := replica.Market.Freeze().WriteTo(w)
				return err
			}))
			r := must.Get(verify.Run(t.Context(), s, verify.Options{}))
			if name != "nothing" {
				expect(t, r, verify.Mismatch, "the snapshot is not the book")
			} else if len(r.Faults) > 0 {
				t.Fatal(r.Faults)
			}
		})
	}
}

func TestASnapshotInAnOlderFormatIsNoFault(t *testing.T) {
	log := simlog.New()
	must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 100}))
	s := store.Over(log, store.Source{Config: &config.Venue{Shards: 1}})
	shelf := sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: sequencer.Snapshots}}
	must.Do(shelf.Save(t.Context(), func(w io.Writer) error {
		_, err := io.WriteString(w, "{}\nfixvenue book\n\x01and the rest")
		return err
	}))
	if r := must.Get(verify.Run(t.Context(), s, verify.Options{})); !r.Reconciled {
		t.Fatal(r.Faults)
	}
}
