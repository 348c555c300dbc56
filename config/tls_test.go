package config

import (
	"crypto/tls"
	"fmt"
	"path/filepath"
	"testing"

	"fixvenue/internal/must"
	"fixvenue/internal/testcert"
)

func TestTLS(t *testing.T) {
	dir := t.TempDir()
	ca := must.Get(testcert.New(dir))
	own, other := must.Get(ca.Server()), must.Get(ca.Client("b1"))
	file, caFile := filepath.Join(dir, "v.yaml"), filepath.Base(ca.CertFile)
	pair := fmt.Sprintf("cert_file: %s, key_file: %s", filepath.Base(own.CertFile), own.KeyFile)
	t.Setenv("TEST_SECRET", "hunter2")

	t.Run("files are found beside the configuration, and make credentials safe off loopback", func(t *testing.T) {
		venue, err := Parse(file, []byte(complete(`
fix: {listen: ':9878', tls: {`+pair+`, client_ca_file: `+caFile+`}}
kafka: {brokers: a:1, tls: {`+pair+`, ca_file: `+caFile+`}, sasl: {mechanism: plain, username: u, password_env: TEST_SECRET}}
sessions:
  - {comp_id: B1, version: FIX.4.4, certificate_name: b1}
  - {comp_id: B2, version: FIX.4.4, password_env: TEST_SECRET}`)))
		if err != nil {
			t.Fatal(err)
		}
		for _, settings := range []*tls.Config{venue.FIX.TLS, venue.Kafka.TLS} {
			same(t, settings.MinVersion, tls.VersionTLS12)
			same(t, settings.Certificates[0].Certificate, own.Certificate.Certificate)
		}
		same(t, venue.FIX.TLS.ClientAuth, tls.VerifyClientCertIfGiven)
		same(t, venue.Sessions[0].CertificateName, "b1")
		if !venue.FIX.TLS.ClientCAs.Equal(ca.Pool()) || !venue.Kafka.TLS.RootCAs.Equal(ca.Pool()) {
			t.Error("a pool is not exactly the CA")
		}
	})
	t.Run("a token that can be used from the network must be long", func(t *testing.T) {
		expectMistakes(t, file, complete("admin: {token_env: TEST_SECRET, tls: {"+pair+"}}"), "1: admin.token_env: … shorter than 16")
	})
	t.Run("no files means the system's roots", func(t *testing.T) {
		for _, setting := range []string{"true", "{}"} {
			etcd := mustParse(t, complete("etcd: {endpoints: 'https://a:1', tls: "+setting+"}")).Etcd
			same(t, etcd, &Etcd{Endpoints: []string{"a:1"}, TLS: &tls.Config{MinVersion: tls.VersionTLS12}})
		}
	})
	t.Run("mistakes", func(t *testing.T) {
		expectMistakes(t, file, complete(`fix: {tls: {cert_file: `+own.CertFile+`, key_file: `+other.KeyFile+`}}
kafka: {brokers: a:1, tls: {ca_file: `+own.KeyFile+`}}
etcd: {endpoints: a:1, tls: {key_file: none.key}}
`+session("certificate_name: b1")),
			"1: fix.tls.cert_file: does not make a pair", "2: kafka.tls.ca_file: … holds no certificate",
			"3: etcd.tls.cert_file: is missing", "3: etcd.tls.key_file: … no such file", "4: sessions[0].certificate_name: … client_ca_file")
	})
}
