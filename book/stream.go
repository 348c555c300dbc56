package book

import (
	"slices"

	"fixvenue/book/internal/store"
)

const (
	// MaxBatch is the most events that Stream holds at once.
	MaxBatch = 256
	// ReadAhead is how many commands StreamAll reads ahead. A longer list is no faster.
	ReadAhead = store.Batch
)

// Stream is Apply in bounded memory, for a command can cause millions of events. It passes them to take in batches,
// each valid only during that call. take must not use the market, which is in the middle of the command.
func (m *Market) Stream(cmd *Command, take func([]Event)) {
	m.take = take
	take(m.Apply(cmd, m.batch))
	m.take = nil
}

// StreamAll is Stream for each command in turn. It is faster, because it reads ahead.
func (m *Market) StreamAll(cmds []Command, take func([]Event)) {
	m.take, m.out = take, m.batch
	for cmds := range slices.Chunk(cmds, ReadAhead) {
		ids := m.ahead[:len(cmds)]
		for i := range cmds {
			m.identify(&cmds[i], &ids[i])
		}
		if len(ids) > 1 {
			m.readAhead(ids)
		}
		for i := range cmds {
			m.out = m.out[:0]
			m.apply(&cmds[i], &ids[i])
			take(m.out)
		}
	}
	m.take, m.out = nil, nil
}

// identifiers are what a NewOrder, a Cancel or a Replace is looked up by. No earlier command can change them.
type identifiers struct {
	session              *session // nil for any other command
	clOrdID, origClOrdID uint32   // hashes
	amends               bool
}

func (m *Market) identify(cmd *Command, ids *identifiers) {
	switch cmd.Kind {
	case NewOrder:
		*ids = identifiers{session: m.session(cmd.Session), clOrdID: m.hasher.Text(cmd.ClOrdID)}
	case Cancel, Replace:
		*ids = identifiers{m.session(cmd.Session), m.hasher.Text(cmd.ClOrdID), m.hasher.Text(cmd.OrigClOrdID), true}
	default:
		*ids = identifiers{}
	}
}

// readAhead brings what requests will probably need into the cache, and changes nothing. See store.Batch.
func (m *Market) readAhead(ids []identifiers) {
	var (
		own, orig        [ReadAhead]store.Spot
		requests, amends int
		sum              uint32
	)
	for i := range ids {
		if id := &ids[i]; id.session != nil {
			own[requests], orig[amends] = id.session.byClOrdID.Spot(id.clOrdID), id.session.byClOrdID.Spot(id.origClOrdID)
			requests++
			if id.amends {
				amends++
			}
		}
	}
	for _, spot := range own[:requests] {
		sum += spot.Touch()
	}
	for _, spot := range orig[:amends] {
		sum += spot.Touch()
	}
	m.touched = sum + m.touchTargets(orig[:amends])
}

// touchTargets reads the names at some spots, then their orders, and then those orders' neighbours.
func (m *Market) touchTargets(spots []store.Spot) (sum uint32) {
	var (
		names      [ReadAhead]*name
		orders     [ReadAhead]*order
		neighbours [ReadAhead][2]struct{ prev, next *links }
	)
	for i, spot := range spots {
		names[i] = m.names.Peek(spot.Guess())
	}
	for _, n := range names[:len(spots)] {
		sum += n.hash
	}
	for i, n := range names[:len(spots)] {
		orders[i] = m.orders.Peek(n.order)
	}
	for _, o := range orders[:len(spots)] {
		sum += o.touch()
	}
	for i, o := range orders[:len(spots)] {
		for t, l := range &o.links {
			neighbours[i][t].prev, neighbours[i][t].next = &m.orders.Peek(l.prev).links[t], &m.orders.Peek(l.next).links[t]
		}
	}
	for i := range spots {
		level, session := &neighbours[i][inLevel], &neighbours[i][inSession]
		sum += uint32(level.prev.next + level.next.prev + session.prev.next + session.next.prev)
	}
	return sum
}
