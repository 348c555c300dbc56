package main

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"testing"

	"fixvenue/internal/testcert"
	"fixvenue/spec/fix"
)

// mockAcceptor takes any logon, and answers each order with a report whose Text says who it took the member to be.
func mockAcceptor(t *testing.T, settings *tls.Config) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if settings != nil {
		listener = tls.NewListener(listener, settings)
	}
	var serving sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); serving.Wait() })
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answerMember(conn)
			_ = conn.Close()
		}
	})
	return listener
}

func answerMember(conn net.Conn) {
	var (
		member  string
		pending []byte
	)
	for in := bufio.NewReader(conn); ; {
		c, err := in.ReadByte()
		if err != nil {
			return
		}
		pending = append(pending, c)
		if n, _ := fix.Frame(pending); n == 0 {
			continue
		}
		m := map[int]string{}
		for tag, value := range fix.Fields(pending) {
			m[tag] = string(value)
		}
		pending = nil
		reply := "35=" + m[35] + "\x01"
		switch m[35] {
		case "A":
			member = fmt.Sprint(m[8], ",", m[49], ",", m[56], ",", m[554])
			if secure, ok := conn.(*tls.Conn); ok && len(secure.ConnectionState().PeerCertificates) > 0 {
				member += secure.ConnectionState().PeerCertificates[0].Subject.CommonName
			}
		case "D":
			reply = fmt.Sprintf("35=8\x0111=%s\x0155=%s\x0158=%s\x01", m[11], m[55], member)
		}
		_, _ = conn.Write(fix.Build(m[8], []byte(reply)))
	}
}

const clientVenue = `
comp_id: X
instruments: [{symbol: AAPL, tick: 0.01, lot: 1}]
sessions:
  - {comp_id: OPEN, version: FIX.4.2}
  - {comp_id: ENV, version: FIX.4.4, password_env: TEST_OWN}
  - {comp_id: HASH, version: FIX.5.0SP2, password_hash: $2a$04$1rWn0mZ0N7nJ8y0uFq0D5OMs1u0m3cJb0F8Kx4yH7bq9oJ2xWQe1a}
`

func TestClientTakesItsSessionFromTheFile(t *testing.T) {
	listener := mockAcceptor(t, nil)
	inFolderWith(t, fmt.Sprintf("fix: {listen: '%v'}", listener.Addr())+clientVenue)
	t.Setenv("TEST_OWN", "")
	t.Setenv("TEST_OTHER", "other")

	invoke(t, "", "client", "buy", "1", "aapl", "@", "2").prints(t, "Symbol=AAPL Text=FIX.4.2,OPEN,X, ")
	invoke(t, "\ufeff# orders\r\n\r\nbuy 1 AAPL\r\nbuy\r\n", "client").failsWith(t, "line 4: the quantity is missing")
	invoke(t, "", "client", "--session", "NONE").failsWith(t, "use one of OPEN, ENV, HASH")
	invoke(t, "", "client", "--session", "ENV").failsWith(t, "TEST_OWN is unset")
	t.Setenv("TEST_OWN", "own")
	invoke(t, "buy 1 A", "client", "--session", "ENV").prints(t, "Text=FIX.4.4,ENV,X,own ")
	invoke(t, "", "client", "--session", "HASH").failsWith(t, "--password-env")
	invoke(t, "buy 1 A", "client", "--session", "HASH", "--password-env", "TEST_OTHER").prints(t, "Text=FIXT.1.1,HASH,X,other ")
	invoke(t, "", "client", "--connect", "9878").failsWith(t, "write host:port")

	_ = listener.Close()
	invoke(t, "", "client").failsWith(t, "start the venue with `fixvenue up`")
}

func TestClientKeepsAPasswordOffAnOpenNetwork(t *testing.T) {
	inFolderWith(t, clientVenue)
	// Only the settings are made, so nothing is dialled whatever the outcome.
	cmd := rootCommand()
	_, err := clientFlags{session: "ENV", connect: "venue.example:9878", timeout: 1}.client(cmd)
	outcome{stderr: fmt.Sprint(err), failed: err != nil}.failsWith(t, "in clear")
}

func TestClientOverTLS(t *testing.T) {
	ca, err := testcert.New(t.TempDir())
	stranger, strangerErr := testcert.New(t.TempDir())
	if err = errors.Join(err, strangerErr); err != nil {
		t.Fatal(err)
	}
	server, err := ca.Server()
	member, memberErr := ca.Client("b1")
	if err = errors.Join(err, memberErr); err != nil {
		t.Fatal(err)
	}
	address := mockAcceptor(t, &tls.Config{
		Certificates: []tls.Certificate{server.Certificate}, ClientAuth: tls.VerifyClientCertIfGiven, ClientCAs: ca.Pool(),
	}).Addr().String()
	venue := func(certFile string) string {
		return "fix: {listen: '127.0.0.1:0', tls: {cert_file: " + certFile + ", key_file: none.key, client_ca_file: none.crt}}" +
			clientVenue + "  - {comp_id: CERT, version: FIX.4.4, certificate_name: b1}"
	}
	buy := func(args ...string) outcome {
		return invoke(t, "buy 1 AAPL", append([]string{"client", "--connect", address}, args...)...)
	}

	inFolderWith(t, venue(server.CertFile))
	invoke(t, "", "client").failsWith(t, "port 0")
	buy().prints(t, "Text=FIX.4.2,OPEN,X, ")
	buy("--ca", stranger.CertFile).failsWith(t, "give the venue's CA in --ca")
	buy("--session", "CERT").failsWith(t, "--cert and --key")
	buy("--session", "CERT", "--ca", ca.CertFile, "--cert", member.CertFile, "--key", member.KeyFile).prints(t, "Text=FIX.4.4,CERT,X,b1 ")

	inFolderWith(t, venue(member.CertFile))
	buy().failsWith(t, "failed to verify")
}
