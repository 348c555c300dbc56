package verify

import (
	"errors"
	"fmt"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
)

// Fault is something that is wrong with the record.
type Fault struct {
	Kind   Kind             `json:"kind"`
	Stream string           `json:"stream,omitempty"`
	Offset sequencer.Offset `json:"offset"`
	Time   time.Time        `json:"time,omitzero"` // of that record, or else of the last sound one before it
	Detail string           `json:"detail"`
}

// Kind says what has happened to the record.
type Kind string

// The kinds of fault.
const (
	Changed   Kind = "changed"
	Missing   Kind = "missing"
	Inserted  Kind = "inserted"
	Reordered Kind = "reordered"
	Cut       Kind = "cut"       // the journal is shorter than a digest says
	Rewritten Kind = "rewritten" // the chain is sound, but is not the one that a digest was taken of
	Mismatch  Kind = "mismatch"  // two streams disagree
)

func (f *Fault) Error() string {
	where := ""
	if f.Stream != "" {
		where = fmt.Sprintf(" in %s at offset %d", f.Stream, f.Offset)
	}
	if !f.Time.IsZero() {
		where += ", " + f.Time.Format("2006-01-02 15:04:05.000000000 MST")
	}
	return fmt.Sprintf("%s%s: %s", f.Kind, where, f.Detail)
}

// spot is a place in a stream.
type spot struct {
	stream sequencer.Stream
	offset sequencer.Offset
	time   book.Time
}

func (s spot) fault(kind Kind, format string, args ...any) *Fault {
	f := &Fault{Kind: kind, Offset: s.offset, Detail: fmt.Sprintf(format, args...)}
	if s.stream.Topic != "" {
		f.Stream = s.stream.String()
	}
	if s.time != 0 {
		f.Time = time.Unix(0, int64(s.time)).UTC()
	}
	return f
}

// damage is how the embedded log and an archive say that stored bytes are wrong.
type damage interface {
	error
	Lost() bool
}

// blame turns a failure to read past s into a fault, if the stored bytes are the cause.
func (s spot) blame(err error) error {
	damage, ok := errors.AsType[damage](err)
	switch {
	case !ok:
		return err
	case damage.Lost():
		return s.fault(Missing, "%v", damage)
	}
	return s.fault(Changed, "%v", damage)
}
