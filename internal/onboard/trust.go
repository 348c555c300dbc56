package onboard

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"

	"fixvenue/internal/certfile"
)

const trustFile = "venue-ca.pem"

// Trust is how a member knows the venue over TLS.
type Trust struct {
	served  *x509.Certificate // nil if TLS ends before the venue
	anchors []*x509.Certificate
}

// LoadTrust trusts caFile, or without one the top of the chain in certFile. Either may be empty; with both, it gives nil.
func LoadTrust(certFile, caFile string) (*Trust, error) {
	if certFile == "" && caFile == "" {
		return nil, nil
	}
	var t Trust
	if certFile != "" {
		chain, err := certfile.Read(certFile)
		if err != nil {
			return nil, fmt.Errorf("reading fix.tls.cert_file: %w", err)
		}
		t.served, t.anchors = chain[0], chain[len(chain)-1:]
	}
	if caFile != "" {
		var err error
		if t.anchors, err = certfile.Read(caFile); err != nil {
			return nil, fmt.Errorf("reading --ca: %w", err)
		}
	}
	return &t, nil
}

// Rooted reports whether the trusted certificates include a root, without which OpenSSL and .NET verify nothing.
func (t *Trust) Rooted() bool {
	return slices.ContainsFunc(t.anchors, func(c *x509.Certificate) bool { return string(c.RawIssuer) == string(c.RawSubject) })
}

// Name is a host that the venue's certificate is good for, or "".
func (t *Trust) Name() string {
	if t == nil || t.served == nil {
		return ""
	}
	for _, name := range t.served.DNSNames {
		if !strings.Contains(name, "*") {
			return name
		}
	}
	if len(t.served.IPAddresses) > 0 {
		return t.served.IPAddresses[0].String()
	}
	return ""
}

// serverName is what to verify in place of the gateways' hosts, if the certificate lacks one of them.
func (t *Trust) serverName(gateways []Gateway) string {
	if t.Name() != "" && slices.ContainsFunc(gateways, func(g Gateway) bool { return t.served.VerifyHostname(g.Host) != nil }) {
		return t.Name()
	}
	return ""
}

func (t *Trust) pem() (text []byte) {
	for _, c := range t.anchors {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return text
}
