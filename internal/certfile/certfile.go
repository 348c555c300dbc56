// Package certfile reads the certificates in a PEM file.
package certfile

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
)

// Read returns at least one. It takes nothing else from the file, which may hold a private key as well.
func Read(path string) (certificates []*x509.Certificate, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		certificates = append(certificates, certificate)
	}
	if certificates == nil {
		return nil, fmt.Errorf("%s holds no certificate; give a PEM file with a BEGIN CERTIFICATE line", path)
	}
	return certificates, nil
}
