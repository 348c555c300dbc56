package book

import "fixvenue/book/internal/store"

// retire queues a name that is no longer live, and forgets the session's oldest if that passes the bound.
func (m *Market) retire(s *session, ref store.Ref, when tickNum) {
	m.names.At(ref).retired = when
	m.retired.Push(&s.retired, ref)
	if s.retired.Len() > m.bounds.ClOrdIDs {
		m.forgetOldest(s)
	}
}

// forgetOldest drops a retired name, and with an order's latest name the order.
func (m *Market) forgetOldest(s *session) {
	oldest := m.retired.Front(&s.retired)
	if len(oldest) == store.ChunkLength {
		m.touch(s, oldest)
	}
	ref := oldest[0]
	m.retired.Pop(&s.retired)
	n := m.names.At(ref)
	s.byClOrdID.Remove(n.hash, ref)
	m.texts.Free(n.long)
	m.names.Free(ref)

	o := m.orderAt(n.order)
	if o == nil || o.name != ref {
		return
	}
	if o.status == StatusRejected {
		m.texts.Free(o.symbol)
	} else {
		m.byNumber.Remove(uint64(o.number))
	}
	if o.extra != 0 {
		m.extras.Free(o.extra)
	}
	m.texts.Free(o.memo)
	m.orders.Free(n.order)
}

// touch reads what forgetting these names will need, all of which has long left the cache. In short loops the
// processor waits for the misses together; taken one command at a time, they cost more than the matching does.
func (m *Market) touch(s *session, refs []store.Ref) {
	var (
		hashes [store.ChunkLength]uint32
		orders [store.ChunkLength]store.Ref
		sum    uint32
	)
	for i, ref := range refs {
		n := m.names.Peek(ref)
		hashes[i], orders[i] = n.hash, n.order
	}
	if m.orders.Len() > 0 {
		for _, ref := range orders {
			o := m.orders.Peek(ref)
			sum += uint32(o.number) + uint32(o.status)
		}
	}
	for _, hash := range hashes {
		sum += s.byClOrdID.Touch(hash)
	}
	m.touched = sum
}
