package sequencer_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/book"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

var quiet = slog.New(slog.DiscardHandler)

func TestAFlakyLogKeepsTheOrderSubmitted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count = 20_000
		log := simlog.New()
		link := log.FlakyLink(1)
		s := sequencer.New(sequencer.Patient(link, quiet), 0)
		go func() { _ = s.Run(t.Context()) }()
		for i := range count {
			s.Submit(record.AppendCommand(nil, &book.Command{Kind: book.List, Qty: book.Qty(i + 1), Memo: make([]byte, 500)}))
			if i < count/2 { // the second half comes at once, and spans batches
				time.Sleep(100 * time.Microsecond)
			}
		}
		if err := s.Drain(t.Context()); err != nil {
			t.Fatal(err)
		}
		link.Wait()

		var reader sequencer.CommandReader
		records := log.Records(sequencer.Stream{Topic: sequencer.Commands})
		for _, rec := range records {
			err := reader.Read(rec, func(cmd *book.Command) {
				if cmd.Qty != book.Qty(cmd.Seq) {
					t.Fatalf("command %d was submitted as number %d", cmd.Seq, cmd.Qty)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if batches := int(reader.Writers[0].Counter); reader.Seq != count || len(records) <= batches {
			t.Errorf("read %d commands from %d batches in %d records; want %d, and some repeats", reader.Seq, batches, len(records), count)
		}
	})
}

func TestShelfLoadsTheNewestWholeState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := simlog.New()
		link := log.FlakyLink(2)
		shelf := sequencer.Shelf{Log: sequencer.Patient(link, quiet), Stream: sequencer.Stream{Topic: sequencer.Snapshots}, Logger: quiet}
		state := func(b byte) []byte { return bytes.Repeat([]byte{b}, 9<<20) }
		save := func(b byte, end error) {
			err := shelf.Save(t.Context(), func(w io.Writer) error {
				_, err := w.Write(state(b))
				return errors.Join(err, end)
			})
			if !errors.Is(err, end) {
				t.Errorf("saving %c: %v", b, err)
			}
		}
		expect := func(when string, want ...byte) {
			t.Helper()
			link.Wait()
			var got []byte
			found, err := shelf.Load(t.Context(), func(r io.Reader) (err error) {
				got, err = io.ReadAll(r)
				return err
			})
			if err != nil || found != (len(want) > 0) || found && (!bytes.Contains(want, got[:1]) || !bytes.Equal(got, state(got[0]))) {
				t.Fatalf("%s: loaded %.1q (%t, %v), want one of %q", when, got, found, err, want)
			}
		}

		expect("with nothing saved")
		save('a', nil)
		expect("after one save", 'a')
		save('b', context.Canceled)
		expect("after an unfinished save", 'a')
		save('c', nil)
		expect("after another save", 'c')
		for _, rec := range log.Records(shelf.Stream) {
			if middle := len(rec.Data) / 2; rec.Data[middle] == 'c' {
				rec.Data[middle] = 'x'
			}
		}
		expect("after damage", 'a')
		go save('d', nil)
		save('e', nil)
		time.Sleep(time.Minute)
		expect("after two saves at once", 'd', 'e')
	})
}
