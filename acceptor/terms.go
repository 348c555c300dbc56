package acceptor

import (
	"context"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// line gives a connection its session, on the terms of the configuration.
func (m *member) line(stop context.Context, sock *socket, logon *input) (*session.Line, error) {
	ctx, cancel := context.WithTimeout(stop, m.acceptor.port.LogonTimeout)
	defer cancel()
	if err := m.limits.CoolOff(stop); err != nil {
		return nil, errStopping
	}
	var trading *book.Control
	if m.Role == config.Trading {
		trading = &book.Control{Firm: m.Firm, Terms: m.Terms}
	}
	var lastReset book.Time
	if last, _ := m.acceptor.schedule.Resets(time.Unix(0, int64(logon.Time))); !last.IsZero() {
		lastReset = book.Time(last.UnixNano())
	}
	return m.acceptor.keeper.Connect(ctx, m.CompID, session.Terms{
		Address:            sock.address().String(),
		Firm:               m.Firm,
		Dialect:            m.Version,
		Resetting:          logon.msg.Logon.Reset,
		Encoder:            fix.NewEncoder(m.Version, m.acceptor.compID, m.CompID, m.Timestamps),
		InFlight:           m.limits.InFlight,
		Budget:             m.limits,
		CancelOnDisconnect: m.CancelOnDisconnect,
		Trading:            trading,
		CopyOf:             session.CopyOf(m.Session),
		Arrived:            logon.Time,
		LastReset:          lastReset,
	})
}
