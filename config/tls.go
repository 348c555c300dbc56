package config

import (
	"crypto/tls"
	"crypto/x509"
	"errors"

	"go.yaml.in/yaml/v3"
)

// readServerTLS also returns the path of the certificate.
func readServerTLS(m mapping) (*tls.Config, string) {
	if !m.given() {
		return nil, ""
	}
	// QuickFIX/J 2.3 stalls on the session ticket that TLS 1.3 sends with the handshake.
	settings := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: readKeyPair(m), SessionTicketsDisabled: true}
	if authority := m.entries["client_ca_file"]; authority.given() {
		// Sessions with certificates and sessions with passwords share the port, so the Logon decides who needs one.
		settings.ClientAuth, settings.ClientCAs = tls.VerifyClientCertIfGiven, authority.certPool()
	}
	return settings, m.get("cert_file").path("")
}

func readClientTLS(v value) *tls.Config {
	if !v.given() {
		return nil
	}
	settings := &tls.Config{MinVersion: tls.VersionTLS12}
	if v.node != nil && v.node.Kind == yaml.ScalarNode {
		if !v.boolean() {
			return nil
		}
		return settings
	}
	m := v.mapping("ca_file", "cert_file", "key_file")
	settings.RootCAs = m.get("ca_file").certPool()
	if m.get("cert_file").given() || m.get("key_file").given() {
		settings.Certificates = readKeyPair(m)
	}
	return settings
}

func readKeyPair(m mapping) []tls.Certificate {
	certFile, keyFile := m.get("cert_file").required("cert_file: venue.crt"), m.get("key_file").required("key_file: venue.key")
	cert, key := certFile.contents(), keyFile.contents()
	if cert == nil || key == nil {
		return nil
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		certFile.fail("does not make a pair with key_file: %s; give a PEM certificate and its unencrypted PEM key", quote(err.Error()))
	}
	return []tls.Certificate{pair}
}

func (v value) certPool() *x509.CertPool {
	text := v.contents()
	if text == nil {
		return nil
	}
	pool, err := ParseCertPool(text)
	if err != nil {
		v.fail("%s %v", quote(v.path("")), err)
	}
	return pool
}

// ParseCertPool reads PEM certificates to trust. Its error reads on from the file's name.
func ParseCertPool(text []byte) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, errors.New("holds no certificate; give a PEM file with a BEGIN CERTIFICATE line")
	}
	return pool, nil
}

// contents returns the file that the value names, or nil if it is absent, unreadable or not wanted.
func (v value) contents() []byte {
	path := v.path("")
	if path == "" || !v.resolved() {
		return nil
	}
	text, err := readFile(path)
	if err != nil {
		v.fail("%v; name a readable file, by its full path or from this file's folder", err)
		return nil
	}
	return text
}
