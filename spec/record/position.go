package record

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/book"
)

// Position is all that a session must remember between connections.
type Position struct {
	Mark
	NextIn     uint64
	Dialect    uint8       // of what has been sent since the last reset
	Cursors    []Cursor    // by shard
	Spent      []byte      // between connections: how much of its budgets it had used
	Began      book.Time   // when the numbers last started from 1
	Firm       []byte      // as of its last connection
	Rewinds    uint64      // how often an operator has lowered NextIn. Requests are named by Resets plus this, so that names only grow
	Gatherings []Gathering // oldest first
}

// Gathering is a request to every shard, which some have yet to answer.
type Gathering struct {
	book.RequestID
	Shards int   // that have yet to answer
	Count  int64 // the sum of the others' counts
	Reason book.Reason
}

// Clone returns a copy that shares no memory with p.
func (p *Position) Clone() Position {
	c := *p
	c.Cursors, c.Spent, c.Gatherings = slices.Clone(p.Cursors), slices.Clone(p.Spent), slices.Clone(p.Gatherings)
	c.Firm = slices.Clone(p.Firm)
	return c
}

// Mark is a point in everything that a session has ever sent.
type Mark struct {
	Resets  uint64
	NextOut uint64
}

// Before reports whether m is the earlier point.
func (m Mark) Before(other Mark) bool {
	return cmp.Or(cmp.Compare(m.Resets, other.Resets), cmp.Compare(m.NextOut, other.NextOut)) < 0
}

// Cursor is how far a session has got in one shard.
type Cursor struct {
	Event      book.EventNum // the last one reported
	Unanswered int
	Earlier    Link // no section between that one and this has a request for the shard
}

// Link points to an earlier section of the same session. The zero Link points to none.
type Link struct {
	Offset int64
	Number uint64
	Mark
}

func putLink(dst []byte, num protowire.Number, link Link) []byte {
	dst, start := begin(dst, num)
	dst = putInt(dst, 1, link.Offset)
	dst = putInt(dst, 2, link.Number)
	dst = putInt(dst, 3, link.Resets)
	return end(putInt(dst, 4, link.NextOut), start)
}

func (f *fields) cursor() (c Cursor) {
	nested := fields{rest: f.bytes}
	for nested.next() {
		switch nested.num {
		case 1:
			c.Event = book.EventNum(nested.value)
		case 2:
			c.Unanswered = int(nested.value)
		case 3:
			c.Earlier = nested.link()
		}
	}
	f.err = cmp.Or(f.err, nested.err)
	return c
}

func (f *fields) gathering() (g Gathering) {
	nested := fields{rest: f.bytes}
	for nested.next() {
		switch nested.num {
		case 1:
			g.Resets = nested.value
		case 2:
			g.MsgSeqNum = nested.value
		case 3:
			g.Shards = int(nested.value)
		case 4:
			g.Count = int64(nested.value)
		case 5:
			g.Reason = book.Reason(nested.value)
		}
	}
	f.err = cmp.Or(f.err, nested.err)
	return g
}

func (f *fields) link() (link Link) {
	nested := fields{rest: f.bytes}
	for nested.next() {
		switch nested.num {
		case 1:
			link.Offset = int64(nested.value)
		case 2:
			link.Number = nested.value
		case 3:
			link.Resets = nested.value
		case 4:
			link.NextOut = nested.value
		}
	}
	f.err = cmp.Or(f.err, nested.err)
	return link
}
