package sequencer

import (
	"slices"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// Filter is the rule by which every reader drops repeated and stale batches, and the reader's place in its stream.
// It is stored as JSON in snapshots and checkpoints.
type Filter struct {
	Next    Offset // the first offset not yet seen
	Owner   Owner
	Writers []Count // most recent first
}

// Owner is who may write for a shard or a session.
type Owner struct {
	Epoch  book.Epoch
	Writer record.Writer
}

// Count is the last counter seen from a writer.
type Count struct {
	Writer  record.Writer
	Counter uint64
}

// maxWriters bounds the writers remembered. Each process start adds one, and the longest silent goes first.
const maxWriters = 1024

// Admit decodes the next record of the stream, and reports whether it counts.
func (f *Filter) Admit(rec Record) (record.Batch, bool, error) {
	batch, err := record.DecodeBatch(rec.Data)
	if err != nil {
		return batch, false, err
	}
	f.Next = rec.Offset + 1
	return batch, f.isNew(batch.Writer, batch.Counter) && f.Owner.Admit(batch.Epoch, batch.Writer), nil
}

func (f *Filter) isNew(writer record.Writer, counter uint64) bool {
	i := slices.IndexFunc(f.Writers, func(c Count) bool { return c.Writer == writer })
	switch {
	case i >= 0 && counter <= f.Writers[i].Counter:
		return false
	case i < 0 && len(f.Writers) < maxWriters:
		f.Writers = append(f.Writers, Count{})
		fallthrough
	case i < 0:
		i = len(f.Writers) - 1
	}
	copy(f.Writers[1:], f.Writers[:i])
	f.Writers[0] = Count{writer, counter}
	return true
}

// Clone returns a copy that later records do not change.
func (f *Filter) Clone() Filter { return Filter{f.Next, f.Owner, slices.Clone(f.Writers)} }

// Admit reports whether something written under an epoch counts, and makes its writer the owner if the epoch is new.
// This is the fence. The first writer of an epoch keeps it, so safety holds even if etcd gives one out twice.
// Epoch zero claims nothing and always counts.
func (o *Owner) Admit(epoch book.Epoch, writer record.Writer) bool {
	if epoch > o.Epoch {
		*o = Owner{epoch, writer}
	}
	return epoch == 0 || *o == Owner{epoch, writer}
}
