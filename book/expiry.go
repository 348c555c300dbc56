package book

// expiryTurn orders the open GTD orders by ExpireTime, then OrderID.
func (m *Market) expiryTurn(o *order) (*agenda, turn) {
	h := m.handling(o)
	expiries, _ := m.expiry(h.ExpireByDate)
	return expiries, turn{int64(h.ExpireTime), uint64(o.number)}
}

// expiry returns where such GTD orders wait, and the clock that they go by.
func (m *Market) expiry(byDate bool) (*agenda, Time) {
	if byDate {
		return &m.expiries.byDate, m.dayClock()
	}
	return &m.expiries.byTime, m.time
}

// expireDue is for a Tick alone, so that a gateway's clock cannot expire an order.
func (m *Market) expireDue() {
	for _, byDate := range [...]bool{false, true} {
		for expiries, now := m.expiry(byDate); expiries.due(int64(now)); {
			m.lapse(m.orders.At(expiries.ref))
		}
	}
}

func (m *Market) lapse(o *order) {
	m.withdraw(o, StatusExpired)
	m.report(Expired, o)
}
