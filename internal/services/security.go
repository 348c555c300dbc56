package services

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"path/filepath"

	"fixvenue/internal/testcert"
)

// Security is what a client of a secure cluster needs. It is all zero for a plain one.
type Security struct {
	CAFile, CertFile, KeyFile string
	TLS                       *tls.Config // made of those files
	Username, Password        string
}

// secure issues a client's credentials and the members' certificate.
func secure(dir string) (Security, testcert.Pair, error) {
	authority, err := testcert.New(filepath.Join(dir, "certs"))
	if err != nil {
		return Security{}, testcert.Pair{}, err
	}
	server, serverErr := authority.Server()
	client, clientErr := authority.Client("fixvenue-node") // no user has this name, so the password still counts
	return Security{
		CAFile: authority.CertFile, CertFile: client.CertFile, KeyFile: client.KeyFile,
		TLS:      authority.ClientConfig(client),
		Username: "fixvenue", Password: rand.Text(),
	}, server, errors.Join(serverErr, clientErr)
}
