package verify_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/record"
)

var (
	commands = sequencer.Stream{Topic: sequencer.Commands}
	events   = sequencer.Stream{Topic: sequencer.Events}
)

// history is every stream's records, for a tamperer who can mend any checksum.
type history map[sequencer.Stream][][]byte

func generate(t *testing.T) history { return generateSome(t, 600) }

func generateSome(t testing.TB, messages int) history {
	log, h := simlog.New(), history{}
	must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: messages, Shards: 2, Burst: 4}))
	for _, stream := range sequencer.Streams(2) {
		for _, rec := range log.Records(stream) {
			h[stream] = append(h[stream], rec.Data)
		}
	}
	return h
}

func (h history) clone() history {
	c := history{}
	for stream, records := range h {
		c[stream] = slices.Clone(records)
	}
	return c
}

func (h history) appendTo(t testing.TB, log sequencer.Log) {
	for _, stream := range sequencer.Streams(2) {
		for _, data := range h[stream] {
			must.Get(log.Append(t.Context(), stream, data))
		}
	}
}

// stored returns a data directory with the history in it.
func (h history) stored(t *testing.T) store.Source {
	dir := t.TempDir()
	log := must.Get(disklog.Open(dir+"/log", sequencer.Streams(2)))
	h.appendTo(t, log)
	must.Do(log.Close())
	return store.Source{Config: &config.Venue{DataDir: dir}}
}

func (h history) verify(t testing.TB, digests ...verify.Digest) *verify.Result {
	log := simlog.New()
	h.appendTo(t, log)
	s := store.Over(log, store.Source{Config: &config.Venue{Shards: 2}})
	return must.Get(verify.Run(t.Context(), s, verify.Options{Digests: digests}))
}

// replace changes text in the first record that has it, from some record on, and returns which that was.
func (h history) replace(stream sequencer.Stream, from int, old, with string) int {
	i := from + slices.IndexFunc(h[stream][from:], func(data []byte) bool { return bytes.Contains(data, []byte(old)) })
	if i < from {
		panic("no record has " + old)
	}
	h[stream][i] = bytes.Replace(h[stream][i], []byte(old), []byte(with), 1)
	return i
}

func (h history) editHeader(i int, edit func(*record.Batch)) {
	batch := must.Get(record.DecodeBatch(h[store.Journal][i]))
	edit(&batch)
	h[store.Journal][i] = batch.Encode()
}

// rechain makes the journal's chain sound again.
func (h history) rechain() {
	var chain record.Chain
	for i := range h[store.Journal] {
		h.editHeader(i, func(b *record.Batch) { b.Chain, b.Counter = chain, uint64(i+1) })
		chain.Add(h[store.Journal][i])
	}
}

func expect(t *testing.T, r *verify.Result, kind verify.Kind, detail string) verify.Fault {
	t.Helper()
	if len(r.Faults) == 0 || r.Faults[0].Kind != kind || !strings.Contains(r.Faults[0].Detail, detail) {
		t.Fatalf("want %s with %q first, got %v", kind, detail, r.Faults)
	}
	return *r.Faults[0]
}

func TestAWholeRecordReconciles(t *testing.T) {
	h := generate(t)
	r := h.verify(t)
	if len(r.Faults) > 0 || !r.Reconciled || r.Messages < 600 || r.Messages != r.Requests+r.Reports+16 || r.Unanswered+r.Unsent > 0 {
		t.Fatalf("got %+v", r)
	}
	// A crash can leave the journal at any of its last records, with the reports still owed.
	h[store.Journal] = h[store.Journal][:len(h[store.Journal])-1]
	if r := h.verify(t); len(r.Faults) > 0 || r.Unanswered == 0 || r.Unsent < r.Unanswered {
		t.Fatalf("with reports owed, got %+v", r)
	}
}

func TestTamperingWithTheJournalIsNamedAndPlaced(t *testing.T) {
	const at = 40
	whole, journal := generate(t), store.Journal
	move := func(from, to int) func(history) {
		return func(h history) {
			moved := h[journal][from]
			h[journal] = slices.Insert(slices.Delete(h[journal], from, from+1), to, moved)
		}
	}
	header := func(edit func(*record.Batch)) func(history) { return func(h history) { h.editHeader(at, edit) } }
	insertCopy := func(of int) func(history) {
		return func(h history) { h[journal] = slices.Insert(h[journal], at, h[journal][of]) }
	}
	for name, c := range map[string]struct {
		kind   verify.Kind
		tamper func(history)
	}{
		"a message changed": {verify.Changed, func(h history) { h.replace(journal, at, "55=SYM", "55=XYZ") }},
		"a link changed":    {verify.Changed, header(func(b *record.Batch) { b.Link[0] ^= 1 })},
		"a link removed":    {verify.Changed, header(func(b *record.Batch) { b.Chain = record.Chain{} })},
		"a count raised":    {verify.Changed, header(func(b *record.Batch) { b.Seen += 3 })},
		"a counter raised":  {verify.Changed, header(func(b *record.Batch) { b.Counter += 3 })},
		"a counter lowered": {verify.Changed, header(func(b *record.Batch) { b.Counter -= 3 })},
		"a writer changed":  {verify.Changed, header(func(b *record.Batch) { b.Writer++ })},
		"a record emptied":  {verify.Changed, header(func(b *record.Batch) { b.Items = nil })},
		"a record garbled":  {verify.Changed, func(h history) { h[journal][at] = []byte("\xff\xff") }},
		"one removed":       {verify.Missing, func(h history) { h[journal] = slices.Delete(h[journal], at, at+1) }},
		"many removed":      {verify.Missing, func(h history) { h[journal] = slices.Delete(h[journal], at, at+30) }},
		"an earlier copied": {verify.Inserted, insertCopy(3)},
		"a later copied":    {verify.Inserted, insertCopy(at + 50)},
		"one forged": {verify.Inserted, func(h history) {
			insertCopy(at)(h)
			h.editHeader(at, func(b *record.Batch) { b.Writer, b.Counter = 99, 1 })
		}},
		"two swapped":       {verify.Reordered, move(at, at+1)},
		"one moved later":   {verify.Reordered, move(at, at+50)},
		"one moved earlier": {verify.Reordered, move(at+50, at)},
	} {
		t.Run(name, func(t *testing.T) {
			h := whole.clone()
			c.tamper(h)
			fault := expect(t, must.Get(verify.Source(t.Context(), h.stored(t), verify.Options{})), c.kind, "record 41 ")
			if fault.Stream != "journal/0" || fault.Offset != at || fault.Time.Year() != 2026 {
				t.Fatalf("got %v", fault)
			}
		})
	}
}

func TestNoRecordCanBeTamperedWithUnseen(t *testing.T) {
	whole := generate(t)
	head := whole.verify(t).Head
	for i, data := range whole[store.Journal] {
		if i > 2 && i < len(whole[store.Journal])-4 && i%16 != 0 {
			continue
		}
		changed, cut := whole.clone(), whole.clone()
		changed[store.Journal][i] = append(slices.Clone(data[:len(data)-2]), data[len(data)-2]^1, 1)
		cut[store.Journal] = slices.Delete(cut[store.Journal], i, i+1)
		kinds := [2]verify.Kind{verify.Changed, verify.Missing}
		if i == len(whole[store.Journal])-1 {
			kinds = [2]verify.Kind{verify.Rewritten, verify.Cut}
		}
		expect(t, changed.verify(t, head), kinds[0], "")
		expect(t, cut.verify(t, head), kinds[1], "")
	}
}

func TestADigestShowsARewrittenChain(t *testing.T) {
	h := generate(t)
	digests := []verify.Digest{h.verify(t).Head}
	early := h.clone()
	early[store.Journal] = early[store.Journal][:10]
	digests = append(digests, must.Get(verify.Head(t.Context(), must.Get(store.Open(t.Context(), early.stored(t))))))
	if r := h.verify(t, digests...); len(r.Faults) > 0 || r.Unvouched != 0 {
		t.Fatalf("got %+v", r)
	}
	h.replace(store.Journal, 40, "52=2026", "52=2025")
	if h.rechain(); len(h.verify(t).Faults) > 0 {
		t.Fatal("the forgery is not good enough to test the digest")
	}
	expect(t, h.verify(t, digests...), verify.Rewritten, "records 11 to ")
}

func TestTheStreamsMustAgree(t *testing.T) {
	whole := generate(t)
	drop := func(stream sequencer.Stream, from, to int) func(history) {
		return func(h history) { h[stream] = slices.Delete(h[stream], from, min(to, len(h[stream]))) }
	}
	change := func(stream sequencer.Stream, old, with string) func(history) {
		return func(h history) { h.replace(stream, 20, old, with) }
	}
	for name, c := range map[string]struct {
		kind   verify.Kind
		detail string
		tamper func(history)
	}{
		"a request rewritten": {verify.Mismatch, "differs from what commands/", change(store.Journal, "\x0121=1\x0140=2", "\x0121=1\x0140=1")},
		"a report rewritten":  {verify.Mismatch, "differs from what events/", change(store.Journal, "\x01151=0", "\x01151=5")},
		"a report disguised":  {verify.Mismatch, "is not in the journal", change(store.Journal, "\x0135=8", "\x0135=0")},
		"a reject rewritten":  {verify.Mismatch, "cancel rejects", change(store.Journal, "\x0135=9", "\x0135=0")},
		"a section removed":   {verify.Missing, "goes from section", drop(store.Journal, 20, 21)},
		"the journal cut":     {verify.Mismatch, "is not in the journal", drop(store.Journal, 20, 1000)},
		"a firm changed": {verify.Mismatch, `for the firm "FIRM2" is not in the journal`, func(h history) {
			h.forge(t, func(c *book.Command) {
				if c.Kind == book.Logon {
					c.Control.Firm = "FIRM2"
				}
			})
		}},
		"trades backdated": {verify.Mismatch, "differs from what events/0", func(h history) { h.forge(t, func(c *book.Command) { c.Time -= 1000 }) }},
		"an instruction added": {verify.Mismatch, "differs from what commands/0", func(h history) {
			h.forge(t, func(c *book.Command) { c.PostOnly = c.Kind == book.NewOrder && c.Side == book.Buy && c.Price < 50e8 })
		}},
		"a command changed":    {verify.Mismatch, "differs from what commands/0", change(commands, "ACCT", "TCCA")},
		"a command removed":    {verify.Mismatch, "is not in shard 0", drop(commands, 20, 21)},
		"an event changed":     {verify.Mismatch, "is not what command", change(events, "ACCT", "TCCA")},
		"an event removed":     {verify.Missing, "follows event", drop(events, 20, 21)},
		"the events cut short": {verify.Mismatch, "is not in shard 0", drop(events, 20, 1000)},
	} {
		t.Run(name, func(t *testing.T) {
			h := whole.clone()
			c.tamper(h)
			h.rechain()
			expect(t, h.verify(t), c.kind, c.detail)
		})
	}
}
