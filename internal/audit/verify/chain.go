package verify

import (
	"cmp"
	"slices"

	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// chain checks what each record of the journal says of those before it. Records are numbered from one.
type chain struct {
	record.Chain
	origin  uint64 // the records before the history at hand
	vouched uint64 // the last record that a later one has confirmed
	recent  []step // by number, modulo its length
	writers map[record.Writer]progress
}

// step is the chain just after a record.
type step struct {
	record.Chain
	next sequencer.Offset
}

// progress is a writer's last batch.
type progress struct{ counter, number uint64 }

// remembered is how far back a link is checked. A gateway that was paused can be further behind, but others have
// vouched for those records since.
const remembered = 1 << 14

// symptom is the first sign of tampering, which is seldom in the record that was tampered with.
type symptom uint8

const (
	sound      symptom = iota
	unreadable         // it is no batch, or its writer cannot have read so little
	skipped            // its writer's previous batch is not there
	early              // it vouches for records that have not come
	broken             // its link is not that of the records before it
)

func newChain(from *sequencer.Position) *chain {
	c := &chain{Chain: from.Chain, origin: from.Chain.Seen, vouched: from.Chain.Seen, recent: make([]step, remembered)}
	c.recent[c.Seen%remembered], c.writers = step{c.Chain, from.Journal.Next}, map[record.Writer]progress{}
	for _, w := range from.Journal.Writers {
		c.writers[w.Writer] = progress{counter: w.Counter}
	}
	return c
}

// add extends the chain, unless the record shows a symptom.
func (c *chain) add(rec sequencer.Record) symptom {
	batch, err := record.DecodeBatch(rec.Data)
	last := c.writers[batch.Writer]
	isNew := batch.Counter > last.counter
	known := c.recent[batch.Seen%remembered].Chain
	checkable := batch.Seen >= c.origin && known.Seen == batch.Seen
	switch {
	case err != nil:
		return unreadable
	case batch.Counter > last.counter+1:
		return skipped
	case batch.Seen > c.Seen:
		return early
	case checkable && known != batch.Chain:
		return broken
	case isNew && batch.Seen < last.number: // a writer reads up to its own batch before it makes the next
		return unreadable
	case checkable:
		c.vouched = max(c.vouched, batch.Seen)
	}
	c.Add(rec.Data)
	if c.recent[c.Seen%remembered] = (step{c.Chain, rec.Offset + 1}); isNew {
		c.writers[batch.Writer] = progress{batch.Counter, c.Seen}
	}
	return sound
}

// witnesses are digests that the chain has yet to reach, the shortest first.
type witnesses struct {
	waiting []Digest
	agreed  uint64 // the records that the last one to match stands for
}

func newWitnesses(digests []Digest) *witnesses {
	return &witnesses{waiting: slices.SortedFunc(slices.Values(digests), func(a, b Digest) int { return cmp.Compare(a.Seen, b.Seen) })}
}

// check compares the digests of as many records as c has seen, of which the last is at.
func (w *witnesses) check(c record.Chain, at spot) *Fault {
	for ; len(w.waiting) > 0 && w.waiting[0].Seen <= c.Seen; w.waiting = w.waiting[1:] {
		switch d := w.waiting[0]; {
		case d.Seen < c.Seen:
			return at.fault(Missing, "the digest %s is of records from before the history at hand", d)
		case d != Digest(c):
			return at.fault(Rewritten, "records %d to %d are not those that the digest %s was taken of, or the digest is another venue's", w.agreed+1, c.Seen, d)
		}
		w.agreed = c.Seen
	}
	return nil
}

func (w *witnesses) finish(c record.Chain, at spot) *Fault {
	if len(w.waiting) == 0 {
		return nil
	}
	d := w.waiting[len(w.waiting)-1]
	return at.fault(Cut, "the journal ends here, after %d records, but had %d when the digest %s was taken", c.Seen, d.Seen, d)
}
