package book

import "fixvenue/book/internal/store"

// forgottenName is a name that has left its session's queue, and is not yet released. Whatever could find it, or its
// order, releases it first.
type forgottenName struct {
	session uint32
	name    store.Ref
}

// retire queues a name that is no longer live, and forgets the session's oldest if that passes the bound.
func (m *Market) retire(s *session, ref store.Ref, when tickNum) {
	n := m.names.At(ref)
	n.live, n.retired = false, when
	m.retired.Push(&s.retired, ref)
	if s.retired.Len() > m.bounds.ClOrdIDs {
		m.forgetOldest(s)
	}
}

func (m *Market) forgetOldest(s *session) {
	m.forgotten = append(m.forgotten, forgottenName{s.position, m.retired.Pop(&s.retired)})
	if len(m.forgotten) == store.Batch {
		m.release()
	}
}

// release frees the forgotten names, and with an order's latest name the order.
// All have long left the cache, so it reads them first. See store.Batch.
func (m *Market) release() {
	if len(m.forgotten) == 0 {
		return
	}
	var (
		names   [store.Batch]*name
		orders  [store.Batch]*order
		spots   [store.Batch]store.Spot
		numbers [store.Batch]uint64
		count   int
		sum     uint32
	)
	for i, f := range m.forgotten {
		names[i] = m.names.Peek(f.name)
	}
	for _, n := range names[:len(m.forgotten)] {
		sum += n.hash
	}
	for i, f := range m.forgotten {
		spots[i], orders[i] = m.sessions.all[f.session].byClOrdID.Spot(names[i].hash), m.orders.Peek(names[i].order)
	}
	for i, o := range orders[:len(m.forgotten)] {
		sum += spots[i].Touch() + o.touch()
	}
	for i, f := range m.forgotten {
		n, o := names[i], orders[i]
		m.sessions.all[f.session].byClOrdID.Remove(n.hash, f.name)
		m.texts.Free(n.long)
		m.names.Free(f.name)
		if o.name != f.name {
			continue
		}
		if o.status == StatusRejected {
			m.texts.Free(o.symbol)
		} else {
			numbers[count] = uint64(o.number)
			count++
		}
		if o.extra != 0 {
			m.extras.Free(o.extra)
		}
		m.texts.Free(o.memo)
		m.orders.Free(n.order)
	}
	m.byNumber.Remove(numbers[:count]...)
	m.forgotten, m.touched = m.forgotten[:0], sum
}
