//go:build cluster

package engines

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"net"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// validationIsOn shows that each engine would have rejected a bad report. The venue makes none, so once it has
// stopped, the test answers on its port with an ExecType that no dictionary has.
func (f *floor) validationIsOn() {
	listener, err := new(net.ListenConfig).Listen(f.ctx, "tcp", f.venue.FIX)
	must(f.T, err)
	defer func() { _ = listener.Close() }()
	deadline := time.Now().Add(fixtest.Patience)
	must(f.T, listener.(*net.TCPListener).SetDeadline(deadline))
	if f.venue.Secure {
		pair, err := tls.LoadX509KeyPair(f.certificate("server.pem"), f.certificate("server-key.pem"))
		must(f.T, err)
		// Like the venue, it sends no session ticket, on which QuickFIX/J would stall.
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}, SessionTicketsDisabled: true})
	}
	for range f.clients {
		conn, err := listener.Accept()
		must(f.T, err)
		f.Cleanup(func() { _ = conn.Close() })
		must(f.T, conn.SetDeadline(deadline))
		f.caller(conn).mislead(conn)
	}
}

// caller reads a Logon as far as its SenderCompID.
func (f *floor) caller(conn net.Conn) *client {
	for reader := bufio.NewReader(conn); ; {
		field, err := reader.ReadString('\x01')
		must(f.T, err)
		for _, c := range f.clients {
			if field == "49="+c.compID+"\x01" {
				return c
			}
		}
	}
}

func (c *client) mislead(conn net.Conn) {
	logon := "98=0 108=600"
	if c.dialect == fix.FIX50SP2 {
		logon += " 1137=9"
	}
	for i, message := range []struct{ msgType, body string }{
		{"A", logon},
		{"8", c.either("20=0", "") + " 37=1 17=1 150=? 39=0 55=X 54=1 151=1 14=0 6=0 60=" + fixtest.Timestamp(time.Now())},
	} {
		_, err := conn.Write(c.build(fmt.Sprintf("35=%s 34=%d 49=%s 56=%s 52=%s %s", message.msgType, c.lastIn+1+uint64(i),
			c.venue.CompID, c.compID, fixtest.Timestamp(time.Now()), message.body)))
		must(c.t, err)
	}
	for !c.read("the engine to reject a report").is("sent", "35=3 371=150 373=5") {
	}
}
