package session

import (
	"slices"
	"sort"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

// mailbox is an index of the records that hold a session's undelivered events in one shard. The events themselves
// stay in the log, so a member that is away or slow costs a bounded amount of memory.
type mailbox struct {
	Delivered book.EventNum
	Newest    book.EventNum // the session's last event
	Parcels   []parcel

	mail   wake.Signal // nil while the member is away
	weight int         // of the parcels that have runs
}

// parcel is a stretch of records, of which the first and the last have events for the session.
type parcel struct {
	From, To     sequencer.Offset
	Owner        sequencer.Owner // of the shard, at From
	Before, Last book.EventNum   // the last event before From, and the last one in To

	// A parcel of one record keeps the session's events at hand while the member keeps up.
	runs   []run
	weight int // the size of the record that they keep in memory
}

const (
	maxParcels = 1024
	maxWeight  = 16 << 20
)

// put adds a run of the record that p describes.
func (m *mailbox) put(p parcel, r run) {
	if m.Newest = r.last; p.Last <= m.Delivered {
		return
	}
	if n := len(m.Parcels); n > 0 && m.Parcels[n-1].To == p.To {
		if last := &m.Parcels[n-1]; last.runs != nil {
			last.runs = append(last.runs, r)
		}
		return
	}
	if len(m.Parcels) == maxParcels {
		m.coarsen()
	}
	if m.mail != nil && m.weight < maxWeight {
		p.runs = []run{r}
		m.weight += p.weight
	}
	m.Parcels = append(m.Parcels, p)
	if m.mail != nil {
		m.mail.Send()
	}
}

// coarsen joins the neighbours that are closest together, so that reading them back passes over the fewest records.
func (m *mailbox) coarsen() {
	m.forget()
	widths := make([]sequencer.Offset, len(m.Parcels)-1)
	for i := range widths {
		widths[i] = m.Parcels[i+1].To - m.Parcels[i].From
	}
	median := slices.Sorted(slices.Values(widths))[len(widths)/2]
	joined := m.Parcels[:0]
	for i := 0; i < len(m.Parcels); i++ {
		p := m.Parcels[i]
		if i < len(widths) && widths[i] <= median {
			i++
			p.To, p.Last = m.Parcels[i].To, m.Parcels[i].Last
		}
		joined = append(joined, p)
	}
	m.Parcels = joined
}

// forget lets go of the events kept at hand.
func (m *mailbox) forget() {
	for i := range m.Parcels {
		m.Parcels[i].runs = nil
	}
	m.weight = 0
}

// take returns parcel i, whose runs then belong to the caller.
func (m *mailbox) take(i int) parcel {
	p := m.Parcels[i]
	if p.runs != nil {
		m.Parcels[i].runs = nil
		m.weight -= p.weight
	}
	return p
}

func (m *mailbox) search(event book.EventNum) int {
	return sort.Search(len(m.Parcels), func(i int) bool { return m.Parcels[i].Last > event })
}

// after takes the first parcel that reaches past an event.
func (m *mailbox) after(event book.EventNum) (parcel, bool) {
	if i := m.search(event); i < len(m.Parcels) {
		return m.take(i), true
	}
	return parcel{}, false
}

func (m *mailbox) trim(delivered book.EventNum) {
	done := m.search(delivered)
	for i := range done {
		m.take(i)
	}
	m.Delivered, m.Parcels = delivered, slices.Delete(m.Parcels, 0, done)
}

// reader returns a reader of the parcel's shard that has seen up to last, and is about to read the record at next.
func (p *parcel) reader(next sequencer.Offset, last book.EventNum) sequencer.EventReader {
	return sequencer.EventReader{Filter: sequencer.Filter{Next: next, Owner: p.Owner}, Last: last}
}
