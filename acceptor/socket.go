package acceptor

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"

	"fixvenue/config"
	"fixvenue/spec/fix"
)

// socket is a member's connection, read as frames.
type socket struct {
	net.Conn          // through TLS, if the port has it
	tcp      net.Conn // beneath TLS
	framer   fix.Framer
	buf      []byte
	unread   []byte // the part of buf that is not yet framed
}

const (
	firstBuffer = 1 << 10
	// linger is how long a closing socket waits for the member to close too.
	linger = 500 * time.Millisecond
)

func newSocket(conn net.Conn, port config.FIX) *socket {
	s := &socket{Conn: pacedConn{conn, port.WriteTimeout}, tcp: conn, buf: make([]byte, firstBuffer)}
	if port.TLS != nil {
		s.Conn = tls.Server(s.Conn, port.TLS)
	}
	return s
}

// frame returns the next message that has arrived whole, or garbled bytes and what is wrong with them, or nothing.
// The bytes are valid until fill.
func (s *socket) frame() ([]byte, error) {
	n, err := s.framer.Frame(s.unread)
	if errors.Is(err, fix.ErrTooLarge) {
		n = len(s.unread)
	}
	frame := s.unread[:n]
	s.unread = s.unread[n:]
	return frame, err
}

// fill waits for more bytes. The buffer grows while reads fill it, up to the size of the largest message.
func (s *socket) fill() error {
	if full := cap(s.unread) == len(s.unread) && s.unread != nil; full && len(s.buf) < fix.MaxMessage {
		s.buf = make([]byte, 2*len(s.buf))
	}
	kept := copy(s.buf, s.unread)
	n, err := s.Read(s.buf[kept:])
	s.unread = s.buf[:kept+n]
	if n > 0 {
		return nil
	}
	return err
}

func (s *socket) address() netip.AddrPort {
	address, _ := netip.ParseAddrPort(s.RemoteAddr().String())
	return netip.AddrPortFrom(address.Addr().Unmap().WithZone(""), address.Port())
}

// certificateName returns the common name of a client certificate that the port's CA has vouched for.
func (s *socket) certificateName() string {
	if conn, ok := s.Conn.(*tls.Conn); ok {
		if chains := conn.ConnectionState().VerifiedChains; len(chains) > 0 {
			return chains[0][0].Subject.CommonName
		}
	}
	return ""
}

// close lets the last bytes arrive: closing with input unread resets the connection, and could cost the member
// the Logout that says why.
func (s *socket) close() {
	defer time.AfterFunc(linger, s.abort).Stop()
	if conn, ok := s.Conn.(*tls.Conn); ok {
		_ = conn.CloseWrite()
	}
	if conn, ok := s.tcp.(*net.TCPConn); ok && conn.CloseWrite() == nil && conn.SetReadDeadline(time.Time{}) == nil {
		_, _ = io.Copy(io.Discard, conn)
	}
	s.abort()
}

func (s *socket) abort() { _ = s.tcp.Close() }
