package reference

import (
	"bytes"
	"math/big"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func (m *Market) bust(answer *book.Event) {
	id, legs := m.control.TradeID, m.control.Legs
	answer.TradeID = id
	if m.busted[id] {
		answer.Reason = book.AlreadyBusted
		return
	}
	if !m.issued(uint64(id), m.trades) || len(legs) != 2 || !m.soundLeg(legs[0], legs[1]) || !m.soundLeg(legs[1], legs[0]) {
		answer.Reason = book.UnknownTrade
		return
	}
	m.busted[id] = true
	answer.Symbol, answer.LastPx, answer.LastQty = bytes.Clone(legs[0].Symbol), legs[0].LastPx, legs[0].LastQty
	for _, leg := range legs {
		o := m.held(leg.OrderID)
		if o == nil {
			o = forgotten(leg)
		}
		o.count(leg.LastPx, -leg.LastQty)
		if o.LeavesQty > 0 {
			o.Qty -= leg.LastQty
		}
		if o.LeavesQty > 0 && o.CumQty == 0 {
			o.Status = book.StatusNew
		} else if o.LeavesQty == 0 && o.Status != book.StatusExpired {
			o.Status = book.StatusCanceled
		}
		e := o.Event
		e.LastPx, e.LastQty, e.TradeID, e.Maker = leg.LastPx, leg.LastQty, id, leg.Maker
		e.Count = int64(leg.ExecID)
		m.emit(book.Busted, e)
	}
}

func (m *Market) issued(id, count uint64) bool { return id > m.firstID && id <= m.firstID+count }

func (m *Market) soundLeg(leg, other book.Event) bool {
	sound := leg.TradeID == m.control.TradeID && m.issued(uint64(leg.OrderID), m.orders) && leg.OrderID != other.OrderID &&
		m.instruments[string(leg.Symbol)] != nil && bytes.Equal(leg.Symbol, other.Symbol) && leg.Maker != other.Maker &&
		directions[leg.Side]*directions[other.Side] == -1 && leg.LastPx == other.LastPx && leg.LastQty == other.LastQty &&
		possible(leg.LastPx) && possible(leg.LastQty)
	if !sound {
		return false
	}
	o := m.held(leg.OrderID)
	if o == nil {
		return len(leg.Session) > 0 && named(leg.ClOrdID) && len(leg.Memo) <= book.MaxMemoLength &&
			possible(leg.AvgPx) && possible(leg.CumQty) && leg.LastQty <= leg.CumQty
	}
	rest := new(big.Int).Sub(&o.notional, times(leg.LastPx, leg.LastQty))
	return bytes.Equal(o.Session, leg.Session) && bytes.Equal(o.Symbol, leg.Symbol) && directions[o.Side] == directions[leg.Side] &&
		rest.Sign() >= 0 && rest.Cmp(times(decimal.Max, o.CumQty-leg.LastQty)) <= 0
}

func (m *Market) held(id book.OrderID) *order {
	for _, s := range m.sessions {
		if o := s.byOrderID(id); o != nil {
			return o
		}
	}
	return nil
}

func forgotten(leg book.Event) *order {
	o := &order{Event: book.Event{
		Session: bytes.Clone(leg.Session), Symbol: bytes.Clone(leg.Symbol), ClOrdID: bytes.Clone(leg.ClOrdID), Memo: bytes.Clone(leg.Memo),
		OrderID: leg.OrderID, Side: leg.Side, OrdType: leg.OrdType, TimeInForce: leg.TimeInForce, Handling: leg.Handling,
		Status: leg.Status, Price: leg.Price, Qty: leg.Qty, CumQty: leg.CumQty,
	}}
	o.notional.Set(times(leg.AvgPx, leg.CumQty))
	return o
}
