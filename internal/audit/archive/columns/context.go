package columns

import (
	"google.golang.org/protobuf/encoding/protowire"

	"fixvenue/spec/record"
)

// context is what the fields so far say of those to come. Both ends keep it alike.
type context struct {
	lane     int // the session's place in the block's dictionary
	kind     int
	clock    int64
	seen     uint64
	guesses  []record.Chain  // of the journal's chain, up to the last record
	section  record.Link     // the one being packed
	sections [][]record.Link // by lane
}

func (c *context) note(r role, value uint64) {
	switch r {
	case kind:
		c.kind = int(value % 64)
	case clock:
		c.clock = int64(value)
	case seen:
		c.seen = value
	case sectionNumber:
		c.section.Number = value
	case sectionResets:
		c.section.Resets = value
	case sectionNextOut:
		c.section.NextOut = value
	}
}

// earlier returns the session's sections so far.
func (c *context) earlier() *[]record.Link {
	for len(c.sections) <= c.lane {
		c.sections = append(c.sections, nil)
	}
	return &c.sections[c.lane]
}

func (c *context) endSection() {
	if c.section.Number != 0 {
		*c.earlier() = append(*c.earlier(), c.section)
	}
	c.section = record.Link{Offset: c.section.Offset}
}

func appendLink(dst []byte, l record.Link) []byte {
	for i, value := range [...]uint64{uint64(l.Offset), l.Number, l.Resets, l.NextOut} {
		if value != 0 {
			dst = protowire.AppendVarint(append(dst, byte(i+1)<<3), value)
		}
	}
	return dst
}

// guess returns the chain's link for the records seen, if the block has them all.
func (c *context) guess() []byte {
	if len(c.guesses) == 0 || c.seen-c.guesses[0].Seen >= uint64(len(c.guesses)) {
		return nil
	}
	return c.guesses[c.seen-c.guesses[0].Seen].Link[:]
}

// learn starts guessing again from a link that had to be stored.
func (c *context) learn(link []byte) {
	c.guesses = append(c.guesses[:0], record.Chain{Seen: c.seen})
	copy(c.guesses[0].Link[:], link)
}

// endRecord extends the guess, unless the record is so large that storing one link costs less than hashing it.
func (c *context) endRecord(data []byte) {
	if n := len(c.guesses); n > 0 && len(data) < 8<<10 {
		c.guesses = append(c.guesses, c.guesses[n-1])
		c.guesses[n].Add(data)
	} else {
		c.guesses = c.guesses[:0]
	}
}
