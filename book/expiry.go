package book

// expiryTurn orders the open GTD orders by ExpireTime, then OrderID.
func (m *Market) expiryTurn(o *order) turn {
	return turn{int64(m.handling(o).ExpireTime), uint64(o.number)}
}

// expireDue is for a Tick alone, so that a gateway's clock cannot expire an order.
func (m *Market) expireDue() {
	for m.expiries.due(int64(m.time)) {
		m.lapse(m.orders.At(m.expiries.ref))
	}
}

func (m *Market) lapse(o *order) {
	m.withdraw(o, StatusExpired)
	m.report(Expired, o)
}
