package checker_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/sequencer"
)

// streams is the records of a one-shard log.
type streams map[sequencer.Topic][][]byte

var doctoredReplays = []struct {
	name      string
	want      checker.Rule
	doctor    func(*forgery)
	doctorLog func(*testing.T, streams)
}{
	{"a fill has another price", checker.ReportsDiffer, func(f *forgery) { f.first(book.Traded).LastPx++ }, nil},
	{"a fill has another ExecID", checker.ReportsDiffer, func(f *forgery) { f.first(book.Traded).ExecID++ }, nil},
	{"an order has another OrderID", checker.ReportsDiffer, func(f *forgery) { f.first(book.Accepted).OrderID++ }, nil},
	{"a report has no command", checker.ReportsDiffer, func(f *forgery) { f.echo(book.Traded) }, nil},
	{"the last report never comes", checker.ReportsDiffer, func(f *forgery) { f.Reports = f.Reports[:len(f.Reports)-1] }, nil},
	{"reports come out of order", checker.ReportsDiffer, func(f *forgery) { slices.Reverse(f.Reports[:2]) }, nil},

	{"the log loses commands", checker.ReportsDiffer, nil, func(_ *testing.T, s streams) {
		s[sequencer.Commands] = s[sequencer.Commands][:len(s[sequencer.Commands])/2]
	}},
	{"published events have no commands", checker.EventsDiffer, nil, func(_ *testing.T, s streams) { s[sequencer.Commands] = nil }},
	{"reports have no published events", checker.EventsDiffer, nil, func(_ *testing.T, s streams) { s[sequencer.Events] = nil }},
	{"a published event differs", checker.EventsDiffer, nil, func(_ *testing.T, s streams) {
		for i, data := range s[sequencer.Events] {
			s[sequencer.Events][i] = bytes.ReplaceAll(data, []byte("ALICE"), []byte("ALINE"))
		}
	}},
	{"a snapshot holds another book", checker.SnapshotDiffers, nil, func(t *testing.T, s streams) {
		t.Helper()
		other := book.New(0)
		other.Apply(&book.Command{Kind: book.List, Symbol: []byte("OTHER")}, nil)
		s.save(t, func(w io.Writer) error {
			_, _ = io.WriteString(w, "{}\n")
			_, err := other.Freeze().WriteTo(w)
			return err
		})
	}},
	{"a snapshot holds no book", checker.SnapshotDiffers, nil, func(t *testing.T, s streams) {
		t.Helper()
		s.save(t, func(w io.Writer) error {
			_, err := io.WriteString(w, "{}\n")
			return err
		})
	}},
}

// save replaces the snapshots with one of the test's making.
func (s streams) save(t *testing.T, write func(io.Writer) error) {
	t.Helper()
	log := emptyLog(t)
	must(t, sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: sequencer.Snapshots}}.Save(t.Context(), write))
	s[sequencer.Snapshots] = readLog(t, log)[sequencer.Snapshots]
}

func copyLog(t *testing.T, log sequencer.Log, doctor func(*testing.T, streams)) sequencer.Log {
	t.Helper()
	if doctor == nil {
		return log
	}
	contents, copied := readLog(t, log), emptyLog(t)
	doctor(t, contents)
	for topic, records := range contents {
		for _, data := range records {
			_, err := copied.Append(t.Context(), sequencer.Stream{Topic: topic}, data)
			must(t, err)
		}
	}
	return copied
}

// emptyLog has dense offsets, as the original has, so a copied snapshot still points at the right records.
func emptyLog(t *testing.T) sequencer.Log {
	t.Helper()
	return openLog(t, t.TempDir())
}

func readLog(t *testing.T, log sequencer.Log) streams {
	t.Helper()
	contents := streams{}
	for _, stream := range sequencer.Streams(1) {
		must(t, sequencer.CatchUp(t.Context(), log, stream, 0, func(rec sequencer.Record) error {
			contents[stream.Topic] = append(contents[stream.Topic], rec.Data)
			return nil
		}))
	}
	return contents
}
