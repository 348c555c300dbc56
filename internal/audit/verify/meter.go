package verify

import (
	"sync/atomic"

	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
)

// meter adds up the progress through the journal, which is part 0, and through each shard's commands.
type meter struct {
	store *store.Store
	total int64
	done  atomic.Int64
	parts []sequencer.Offset // each belongs to the goroutine that reads it
}

const (
	task = "Verifying"
	// stride is how many records are read between reports.
	stride = 64
)

func (m *meter) start(r *run) {
	m.store, m.total, m.parts = r.store, int64(r.ends.requests), make([]sequencer.Offset, 1+len(r.shards))
	for _, s := range r.shards {
		m.total += int64(s.commandsEnd)
	}
}

func (m *meter) reach(part int, offset sequencer.Offset) {
	if gain := offset - m.parts[part]; gain >= stride {
		m.parts[part] = offset
		m.store.Report(task, m.done.Add(int64(gain)), m.total)
	}
}

func (m *meter) finish() { m.store.Report(task, m.total, m.total) }
