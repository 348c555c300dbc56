package testcert

import (
	"crypto/x509"
	"errors"
	"testing"
)

func TestCertificatesVerifyOnlyAgainstTheirAuthority(t *testing.T) {
	ours, ourErr := New(t.TempDir())
	other, otherErr := New(t.TempDir())
	if err := errors.Join(ourErr, otherErr); err != nil {
		t.Fatal(err)
	}
	server, serverErr := ours.Server()
	client, clientErr := ours.Client("ALICE/desk 1")
	if err := errors.Join(serverErr, clientErr); err != nil {
		t.Fatal(err)
	}
	if name := client.Certificate.Leaf.Subject.CommonName; name != "ALICE/desk 1" {
		t.Errorf("the client's common name is %q", name)
	}
	for leaf, options := range map[*x509.Certificate]x509.VerifyOptions{
		server.Certificate.Leaf: {DNSName: "127.0.0.1"},
		client.Certificate.Leaf: {KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}},
	} {
		for authority, want := range map[*Authority]bool{ours: true, other: false} {
			options.Roots = authority.Pool()
			if _, err := leaf.Verify(options); (err == nil) != want {
				t.Errorf("%s against %s: %v", leaf.Subject, authority.CertFile, err)
			}
		}
	}
}
