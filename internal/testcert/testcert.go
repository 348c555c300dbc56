// Package testcert is a throw-away certificate authority for tests and drills. Its certificates last a week,
// and its servers' are good only for loopback.
package testcert

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// Authority issues certificates, and writes them as PEM files in its directory.
type Authority struct {
	CertFile string
	dir      string
	root     tls.Certificate
}

// Pair is an issued certificate and its PKCS #8 key, in files and ready to use.
type Pair struct {
	CertFile, KeyFile string
	Certificate       tls.Certificate
}

// New makes an authority. Give each one a directory of its own.
func New(dir string) (*Authority, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	a := &Authority{dir: dir}
	root, err := a.issue("ca", &x509.Certificate{
		Subject:               pkix.Name{CommonName: "fixvenue test authority"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})
	if err != nil {
		return nil, err
	}
	a.CertFile, a.root = root.CertFile, root.Certificate
	return a, nil
}

// Server issues a certificate for 127.0.0.1 and localhost. It also serves as a client's, since the members of
// a cluster dial each other.
func (a *Authority) Server() (Pair, error) {
	return a.issue("server", &x509.Certificate{
		Subject:     pkix.Name{CommonName: "localhost"},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	})
}

// Client issues a client's certificate.
func (a *Authority) Client(commonName string) (Pair, error) {
	return a.issue("client-"+url.PathEscape(commonName), &x509.Certificate{
		Subject:     pkix.Name{CommonName: commonName},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
}

// Pool trusts this authority alone.
func (a *Authority) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(a.root.Leaf)
	return pool
}

// ClientConfig trusts this authority alone, and presents the given certificates.
func (a *Authority) ClientConfig(present ...Pair) *tls.Config {
	config := &tls.Config{RootCAs: a.Pool(), MinVersion: tls.VersionTLS12}
	for _, pair := range present {
		config.Certificates = append(config.Certificates, pair.Certificate)
	}
	return config
}

func (a *Authority) issue(name string, template *x509.Certificate) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 0, 7)
	issuer, issuerKey := a.root.Leaf, a.root.PrivateKey
	if template.IsCA {
		issuer, issuerKey = template, key
	}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), issuerKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	pair := Pair{CertFile: filepath.Join(a.dir, name+".pem"), KeyFile: filepath.Join(a.dir, name+"-key.pem")}
	err = errors.Join(certErr, keyErr, writePEM(pair.CertFile, "CERTIFICATE", certDER), writePEM(pair.KeyFile, "PRIVATE KEY", keyDER))
	if err != nil {
		return Pair{}, fmt.Errorf("issue the %s certificate: %w", name, err)
	}
	pair.Certificate, err = tls.LoadX509KeyPair(pair.CertFile, pair.KeyFile)
	return pair, err
}

func writePEM(path, kind string, der []byte) error {
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
}
