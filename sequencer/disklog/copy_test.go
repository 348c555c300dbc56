package disklog

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/sequencer"
)

func TestACopyOfABusyLogHasAllThatWasDurableAndCanBeWrittenTo(t *testing.T) {
	dir := t.TempDir()
	l := start(t, dir, tiny, quick)
	content := func(offset sequencer.Offset) []byte { return fmt.Appendf(nil, "%0100d", offset) }
	var durable atomic.Int64
	for round := range 10 {
		written := make(chan struct{})
		go func() {
			defer close(written)
			for range 40 {
				must.Get(l.Append(context.Background(), journal, content(sequencer.Offset(durable.Load()))))
				must.Do(l.Flush(context.Background()))
				durable.Add(1)
			}
		}()
		before, path := durable.Load(), filepath.Join(t.TempDir(), "log")
		reader := must.Get(OpenReader(dir))
		<-written // the tail that the reader saw is sealed by now
		must.Do(reader.CopyTo(path))
		must.Do(reader.Close())

		copied := start(t, path, tiny, quick)
		end := must.Get(copied.End(t.Context(), journal))
		if int64(end) < before {
			t.Fatalf("round %d: the copy has %d records of %d", round, end, before)
		}
		must.Get(copied.Append(t.Context(), journal, content(end)))
		must.Do(copied.Flush(t.Context()))
		must.Do(sequencer.CatchUp(t.Context(), copied, journal, 0, func(rec sequencer.Record) error {
			if !bytes.Equal(rec.Data, content(rec.Offset)) {
				t.Errorf("round %d: offset %d has %s", round, rec.Offset, rec.Data)
			}
			return nil
		}))
	}
}
