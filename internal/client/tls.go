package client

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"fixvenue/config"
	"fixvenue/internal/certfile"
)

// TLSFiles names the PEM files of a connection. Any may be empty.
type TLSFiles struct {
	CA        string // who may vouch for the venue
	VenueCert string // without a CA, the one certificate to trust; without either, the system's roots are
	Cert, Key string // the member's own
}

// Load reads the files.
func (f TLSFiles) Load() (*tls.Config, error) {
	settings := &tls.Config{MinVersion: tls.VersionTLS12}
	if f.Cert != "" {
		pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
		if err != nil {
			return nil, fmt.Errorf("reading --cert and --key: %w", err)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	if f.CA != "" {
		text, err := os.ReadFile(f.CA)
		if err != nil {
			return nil, fmt.Errorf("reading --ca: %w", err)
		}
		if settings.RootCAs, err = config.ParseCertPool(text); err != nil {
			return nil, fmt.Errorf("%s %w", f.CA, err)
		}
	} else if f.VenueCert != "" {
		if err := pin(settings, f.VenueCert); err != nil {
			return nil, fmt.Errorf("reading the venue's certificate: %w; give its CA in --ca", err)
		}
	}
	return settings, nil
}

// pin trusts the first certificate in a file, at whatever address: on the venue's own machine that is seldom a name
// that the certificate has.
func pin(settings *tls.Config, path string) error {
	chain, err := certfile.Read(path)
	if err != nil {
		return err
	}
	cert := chain[0]
	settings.RootCAs = x509.NewCertPool()
	settings.RootCAs.AddCert(cert)
	if len(cert.DNSNames) > 0 {
		settings.ServerName = cert.DNSNames[0]
	} else if len(cert.IPAddresses) > 0 {
		settings.ServerName = cert.IPAddresses[0].String()
	}
	return nil
}
