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

// emit appends an event for the caller to fill in before the next emit.
func (m *Market) emit(kind EventKind) *Event {
	n := len(m.out)
	switch {
	case n < cap(m.out):
	case m.take != nil:
		m.take(m.out)
		n = 0
	default:
		m.out = slices.Grow(m.out, n+1)
	}
	m.out = m.out[:n+1]
	m.lastEvent++
	e := &m.out[n]
	*e = Event{}
	e.Kind, e.Seq, e.Time, e.ExecID = kind, m.seq, m.time, ExecID(m.firstID+uint64(m.lastEvent))
	return e
}
