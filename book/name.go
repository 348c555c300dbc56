package book

import (
	"bytes"

	"fixvenue/book/internal/store"
)

// name is a ClOrdID that a session has used. It is live while it is the latest of an open order. After that it is
// retired: it waits in its session's queue until the day is over or newer ones push it out.
type name struct {
	order   store.Ref // zero for a MassCancel, and for a refused Cancel or Replace
	hash    uint32
	retired tickNum
	long    store.Text // the ClOrdID, if it does not fit in short

	live    bool
	refused CommandKind // with refusal, what to say again if one of those is resent
	refusal Reason      // also why the order of this name was refused

	length uint8
	short  [44]byte // holds a UUID, and makes the name one cache line
}

// nameKey is a ClOrdID with its hash.
type nameKey struct {
	clOrdID []byte
	hash    uint32
}

func validClOrdID(clOrdID []byte) bool { return len(clOrdID) > 0 && len(clOrdID) <= MaxIDLength }

func (m *Market) key(clOrdID []byte) nameKey {
	return nameKey{clOrdID, m.hasher.Text(clOrdID)}
}

func (r *records) clOrdID(n *name) []byte {
	if n.long != 0 {
		return r.texts.Bytes(n.long)
	}
	return n.short[:n.length:n.length]
}

// findName returns nil for a ClOrdID that the session has not used, or that has been forgotten. The name is for reading.
func (m *Market) findName(s *session, key nameKey) *name {
	for ref := range s.byClOrdID.Matches(key.hash) {
		switch n := m.names.Peek(ref); {
		case !bytes.Equal(m.clOrdID(n), key.clOrdID):
		case !n.live && len(m.forgotten) > 0:
			m.release()
			return m.findName(s, key)
		default:
			return n
		}
	}
	return nil
}

// addName records a valid ClOrdID that findName did not find.
func (m *Market) addName(s *session, key nameKey, order store.Ref) (store.Ref, *name) {
	ref, n := m.names.Alloc()
	*n = name{}
	n.order, n.hash, n.live = order, key.hash, true
	if len(key.clOrdID) <= len(n.short) {
		n.length = uint8(copy(n.short[:], key.clOrdID))
	} else {
		n.long = m.texts.Add(key.clOrdID)
	}
	s.byClOrdID.Add(key.hash, ref, func(ref store.Ref) uint32 { return m.names.Peek(ref).hash })
	return ref, n
}
