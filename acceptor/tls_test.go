package acceptor_test

import (
	"crypto/tls"
	"fmt"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/internal/must"
	"fixvenue/internal/testcert"
)

// secured returns the settings of a port with TLS, and the authority behind it and its members.
func secured(t *testing.T) (string, *testcert.Authority) {
	ca := must.Get(testcert.New(t.TempDir()))
	server := must.Get(ca.Server())
	return fmt.Sprintf("tls: {cert_file: %q, key_file: %q, client_ca_file: %q}", server.CertFile, server.KeyFile, ca.CertFile), ca
}

func TestTLSAndClientCertificates(t *testing.T) {
	t.Parallel()
	port, ca := secured(t)
	v := fixtest.Start(t, "fix: {"+port+"}"+pair("certificate_name: alice.example"))
	member := func(compID string, config *tls.Config) *fixtest.Member {
		m := v.Member(compID)
		m.TLS = config
		return m
	}

	for _, wrong := range []*tls.Config{ca.ClientConfig(), ca.ClientConfig(must.Get(ca.Client("bob.example")))} {
		eve := member("ALICE", wrong)
		eve.Send("35=A")
		eve.Expect(`35=5 58~"Logon refused"`)
		eve.ExpectClose()
	}
	v.AwaitLog("no client certificate for alice.example")

	forged := ca.ClientConfig(must.Get(must.Get(testcert.New(t.TempDir())).Client("alice.example")))
	old := ca.ClientConfig()
	old.MinVersion, old.MaxVersion = tls.VersionTLS10, tls.VersionTLS11
	for logged, config := range map[string]*tls.Config{
		"failed to verify certificate": forged, "unsupported versions": old, "does not look like a TLS handshake": nil,
	} {
		eve := member("ALICE", config)
		eve.Connect()
		if eve.Write(eve.Compose("35=A")) == nil {
			if msg, _ := eve.Read(); msg != nil {
				t.Errorf("%s: got %s", logged, msg)
			}
		}
		v.AwaitLog(logged)
	}

	for _, m := range []*fixtest.Member{member("ALICE", ca.ClientConfig(must.Get(ca.Client("alice.example")))), member("BOB", ca.ClientConfig())} {
		m.LogOn("")
		placeAndCancel(m)
		m.LogOut()
	}
}
