// Package columns packs a run of records into a block, and unpacks it again byte for byte. Each Protobuf field and
// each FIX tag becomes a column, which zstd then compresses far better than the records themselves. Only what the
// formats define is derived: lengths, checksums, and the journal's links. Whatever does not fit them is kept as it
// is, so a block never depends on how a release matches orders or words its reports.
package columns

import (
	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/sequencer"
)

// schema says what some fields of a message are. It affects only how well a block packs, but both ends must agree
// on it: a change needs a new archive format.
type schema [32]field

type field struct {
	role   role
	byKind bool    // it has a column for each kind of message
	apart  bool    // it has a column for each place in its message
	nested *schema // if it is a message
}

type role uint8

const (
	plain   role = iota
	session      // what follows is best guessed from the same session's last value
	kind         // see byKind
	clock        // the FIX timestamps that follow are near it
	serial       // text that ends in a number that counts up
	fixText      // FIX messages, as a rule
	seen         // how many records the chainLink is of
	chainLink
	sectionLink // to an earlier section
	sectionNumber
	sectionResets
	sectionNextOut
)

var (
	link    = &schema{}
	entry   = &schema{1: {role: kind}, 2: {role: clock}, 4: {byKind: true}, 6: {role: fixText, byKind: true}}
	section = &schema{
		1: {role: session}, 3: {role: sectionNumber}, 4: {role: sectionResets}, 6: {role: sectionNextOut},
		7: {apart: true, nested: &schema{3: {role: sectionLink, nested: link}}},
		8: {role: sectionLink, nested: link}, 9: {role: sectionLink, nested: link}, 10: {nested: entry},
	}
	command = &schema{1: {role: session}, 2: {role: kind}, 8: {role: serial}, 9: {role: serial}}
	event   = &schema{1: {role: session}, 2: {role: kind}, 8: {role: serial}, 16: {byKind: true}, 24: {role: serial}}

	batches = map[sequencer.Topic]*schema{
		sequencer.Journal:  {6: {nested: section}, 7: {role: seen}, 8: {role: chainLink}},
		sequencer.Commands: {6: {nested: command}},
		sequencer.Events:   {6: {nested: event}},
	}
)

func schemaOf(topic sequencer.Topic) *schema {
	if s := batches[topic]; s != nil {
		return s
	}
	return &schema{}
}

func (s *schema) field(number protowire.Number) *field {
	if int(number) >= len(s) {
		number = 0
	}
	return &s[number]
}

// A message's shape is a varint for each field: its Protobuf tag, and below that a bit of style. The shape of what is
// kept as it is, is opaque.
const (
	padded = 1 // the style of a length that takes three bytes, whether or not it needs them
	opaque = "\x00"
	maxTag = 1 << 15 // of Protobuf and FIX
)

// The FIX tags that are not kept as words.
var tagRoles = [1024]role{
	11: serial, 17: serial, 34: serial, 37: serial, 41: serial, 112: serial, 527: serial, 880: serial,
	52: clock, 60: clock, 122: clock,
}

func roleOf(tag uint64) role {
	if tag >= uint64(len(tagRoles)) {
		return plain
	}
	return tagRoles[tag]
}

// tree is a column, and those of the fields below it. Both ends make them in the same order, so they need no names.
type tree[T any] struct {
	column T
	below  []*tree[T]
}

// at returns a branch, and has open make it ready if it is new.
func (t *tree[T]) at(i int, open func(*T)) *tree[T] {
	if i < len(t.below) && t.below[i] != nil {
		return t.below[i]
	}
	if i >= len(t.below) {
		t.below = append(t.below, make([]*tree[T], i+1-len(t.below))...)
	}
	t.below[i] = new(tree[T])
	open(&t.below[i].column)
	return t.below[i]
}

// of returns the branch for a field, which is the place-th of its message.
func (t *tree[T]) of(number protowire.Number, f *field, kind, place int, open func(*T)) *tree[T] {
	t = t.at(int(number), open)
	switch {
	case f.byKind:
		return t.at(kind, open)
	case f.apart:
		return t.at(min(place, 300), open)
	}
	return t
}
