package acceptor

import (
	"context"

	"fixvenue/session"
	"fixvenue/spec/fix"
)

// line gives a connection its session, on the terms of the configuration.
func (m *member) line(stop context.Context, sock *socket, resetting bool) (*session.Line, error) {
	ctx, cancel := context.WithTimeout(stop, m.acceptor.port.LogonTimeout)
	defer cancel()
	if err := m.limits.CoolOff(stop); err != nil {
		return nil, errStopping
	}
	return m.acceptor.keeper.Connect(ctx, m.CompID, session.Terms{
		Address:            sock.address().String(),
		Dialect:            m.Version,
		Resetting:          resetting,
		Encoder:            fix.NewEncoder(m.Version, m.acceptor.compID, m.CompID, m.Timestamps),
		InFlight:           m.limits.InFlight,
		Budget:             m.limits,
		CancelOnDisconnect: m.CancelOnDisconnect,
	})
}
