package fixtest

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"syscall"
	"time"

	"fixvenue/config"
	"fixvenue/spec/fix"
)

// Member is a member's engine that says only what it is told to: it sends no heartbeats and asks for no resends.
// A method that returns no error fails the test instead. One goroutine may write while another reads.
type Member struct {
	CompID  string
	Dialect fix.Dialect
	Symbol  string      // of a request that names none
	TLS     *tls.Config // nil for plain TCP
	NextOut uint64
	Inbox

	venue  *Venue
	conn   net.Conn // nil while it is not connected
	unread []byte
}

// Member returns an engine for a session, with its numbers at 1. One that the venue does not know speaks FIX 4.4.
func (v *Venue) Member(compID string) *Member {
	m := &Member{CompID: compID, Dialect: fix.FIX44, Symbol: v.Config.Instruments[0].Symbol, NextOut: 1, venue: v}
	if i := slices.IndexFunc(v.Config.Sessions, func(s config.Session) bool { return s.CompID == compID }); i >= 0 {
		m.Dialect = v.Config.Sessions[i].Version
	}
	m.restart()
	v.t.Cleanup(m.hangUp)
	return m
}

// readBuffer keeps the kernel from hiding much of a member's backlog.
const readBuffer = 128 << 10

// Dial opens a connection to the FIX port, once.
func (v *Venue) Dial() (*net.TCPConn, error) {
	conn, err := new(net.Dialer).DialContext(v.t.Context(), "tcp", v.Address)
	if err != nil {
		return nil, err
	}
	tcp := conn.(*net.TCPConn)
	return tcp, tcp.SetReadBuffer(readBuffer)
}

// Connect opens a connection, trying again as an engine does while the port is closed.
func (m *Member) Connect() {
	m.venue.t.Helper()
	m.hangUp()
	Eventually(m.venue.t, "the FIX port to open", func() bool {
		conn, err := m.venue.Dial()
		if err == nil {
			m.conn = conn
		}
		return err == nil
	})
	if m.TLS != nil {
		secure := m.TLS.Clone()
		secure.ServerName = "localhost"
		m.conn = tls.Client(m.conn, secure)
	}
}

// Connected reports whether the member has a connection that it has not seen close.
func (m *Member) Connected() bool { return m.conn != nil }

// Drop closes the connection at once, and loses whatever was on its way. The next Logon may then show a gap.
func (m *Member) Drop() {
	m.hangUp()
	m.lossy = true
}

func (m *Member) hangUp() {
	if m.conn != nil {
		_ = m.conn.Close()
	}
	m.conn, m.unread = nil, nil
}

// Write sends any bytes.
func (m *Member) Write(data []byte) error {
	_ = m.conn.SetWriteDeadline(time.Now().Add(Patience))
	_, err := m.conn.Write(data)
	return err
}

// CloseWrite ends the member's half of the connection.
func (m *Member) CloseWrite() error { return m.conn.(interface{ CloseWrite() error }).CloseWrite() }

// Read returns the next message, once the inbox has passed it. At the end of the connection it returns io.EOF, or
// io.ErrUnexpectedEOF if that cuts a message short.
func (m *Member) Read() (Message, error) {
	for {
		n, err := fix.Frame(m.unread)
		if msg := Message(m.unread[:n:n]); n > 0 {
			m.unread = m.unread[n:]
			return msg, errors.Join(err, m.admit(m.Dialect, msg))
		}
		m.unread = slices.Grow(m.unread, 16<<10)
		_ = m.conn.SetReadDeadline(time.Now().Add(Patience))
		n, err = m.conn.Read(m.unread[len(m.unread):cap(m.unread)])
		m.unread = m.unread[:len(m.unread)+n]
		switch {
		case n > 0:
		case !errors.Is(err, io.EOF) && !errors.Is(err, syscall.ECONNRESET):
			return nil, err
		case len(m.unread) > 0:
			return nil, io.ErrUnexpectedEOF
		default:
			return nil, io.EOF
		}
	}
}
