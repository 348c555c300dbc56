package acceptor

// gap is the member's messages that have come too early. QuickFIX/Go keeps their digests without limit, and hands
// them over once the messages before them have come.
type gap struct {
	ahead map[*byte]*input // by the first byte of the digest
	bytes int
	last  uint64 // the highest MsgSeqNum ahead
}

const (
	maxAhead      = 10_000
	maxAheadBytes = 8 << 20
)

func (g *gap) open(nextIn uint64) bool { return nextIn <= g.last }

// keep copies an input, and reports whether there was room for it.
func (g *gap) keep(digest *byte, in *input) bool {
	if len(g.ahead) >= maxAhead || g.bytes >= maxAheadBytes {
		return false
	}
	if g.ahead == nil {
		g.ahead = map[*byte]*input{}
	}
	kept := &input{}
	kept.set(in.raw, in.Time)
	g.ahead[digest], kept.Again = kept, true
	g.bytes, g.last = g.bytes+len(in.raw), max(g.last, in.MsgSeqNum)
	return true
}
