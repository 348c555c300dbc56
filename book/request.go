package book

import (
	"cmp"

	"fixvenue/book/internal/store"
)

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

// request answers a NewOrder, a Cancel or a Replace. It looks for a duplicate before any other fault,
// because refusing a resent order for another reason would leave it both rejected and live.
func (m *Market) request(cmd *Command, ids *identifiers) {
	s, key := ids.session, nameKey{cmd.ClOrdID, ids.clOrdID}
	used := m.findName(s, key)
	switch {
	case used != nil:
		m.duplicate(cmd, ids, used)
	case !validClOrdID(cmd.ClOrdID):
		m.refuse(cmd, nil, cmp.Or(cmd.Fault, BadClOrdID))
	case cmd.Kind == NewOrder:
		m.newOrder(s, cmd, key)
	default:
		m.amend(cmd, ids)
	}
}

// duplicate answers a request whose ClOrdID is taken, and changes nothing.
func (m *Market) duplicate(cmd *Command, ids *identifiers, used *name) {
	if cmd.PossResend && used.order != 0 {
		m.reportStatus(cmd, m.orderAt(used.order))
		return
	}
	ref, reason := used.order, DuplicateClOrdID
	if cmd.Kind != NewOrder {
		ref, _ = m.target(cmd, ids)
	}
	if cmd.PossResend && used.refused == cmd.Kind {
		if reason = used.refusal; reason == UnknownOrder {
			ref = 0
		}
	}
	m.refuse(cmd, m.orderAt(ref), reason)
}

// status answers from whichever of ClOrdID and OrderID is known. It changes nothing, so it ignores a Fault.
func (m *Market) status(cmd *Command) {
	s := m.session(cmd.Session)
	ref, _ := m.byClOrdID(s, m.key(cmd.ClOrdID))
	if ref == 0 {
		ref = m.byOrderID(s, cmd.OrderID)
	}
	m.reportStatus(cmd, m.orderAt(ref))
}

// target returns the order that a Cancel or a Replace is for, or zero, and whether it was named by a retired ClOrdID.
func (m *Market) target(cmd *Command, ids *identifiers) (_ store.Ref, stale bool) {
	if len(cmd.OrigClOrdID) == 0 {
		return m.byOrderID(ids.session, cmd.OrderID), false
	}
	return m.byClOrdID(ids.session, nameKey{cmd.OrigClOrdID, ids.origClOrdID})
}

func (m *Market) byClOrdID(s *session, key nameKey) (_ store.Ref, stale bool) {
	if n := m.findName(s, key); n != nil {
		return n.order, !n.live
	}
	return 0, false
}

func (m *Market) byOrderID(s *session, id OrderID) store.Ref {
	ref := m.findOrder(m.numberOf(id))
	if ref == 0 || m.orders.At(ref).session != s.position {
		return 0
	}
	return ref
}

func (m *Market) orderAt(ref store.Ref) *order {
	if ref == 0 {
		return nil
	}
	return m.orders.At(ref)
}

// fault returns what is wrong with a request whatever the state of the market.
func (cmd *Command) fault() Reason {
	if cmd.Fault == 0 && len(cmd.Memo) > MaxMemoLength {
		return MemoTooLong
	}
	return cmd.Fault
}

// memo is the request's Memo, unless it is too long to keep or to echo.
func (cmd *Command) memo() []byte {
	if len(cmd.Memo) > MaxMemoLength {
		return nil
	}
	return cmd.Memo
}

// price is the request's Price, which a market or stop order does not have.
func (cmd *Command) price() Price { return cmd.OrdType.price(cmd.Price) }

func (t OrdType) price(given Price) Price {
	if t.AtMarket() {
		return 0
	}
	return given
}
