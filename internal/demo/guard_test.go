package demo

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/config"
)

func TestItRefusesAVenueThatMayBeReal(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(cfg *config.Venue) { must(os.Mkdir(filepath.Join(cfg.DataDir, "log"), 0o700)) }
	for _, c := range []struct {
		name   string
		change func(*config.Venue)
		want   string
	}{
		{"a new data_dir", func(*config.Venue) {}, ""},
		{"a demo's records", func(cfg *config.Venue) { must(Claim(cfg.DataDir)); run(cfg) }, ""},
		{"other records", run, "a venue has used without it"},
		{"a demo's records and then others", func(cfg *config.Venue) {
			must(Claim(cfg.DataDir))
			run(cfg)
			_, err := Release(cfg.DataDir)
			must(err)
		}, "a venue has used without it"},
		{"Kafka", func(cfg *config.Venue) { cfg.Kafka = &config.Kafka{} }, "names Kafka"},
		{"etcd", func(cfg *config.Venue) { cfg.Etcd = &config.Etcd{} }, "etcd"},
		{"Redis", func(cfg *config.Venue) { cfg.Redis = &config.Redis{} }, "Redis"},
		{"an open port", func(cfg *config.Venue) { cfg.FIX.Listen = ":9878" }, "not loopback"},
		{"TLS", func(cfg *config.Venue) { cfg.FIX.TLS = &tls.Config{} }, "fix.tls"},
		{"a member with a trader's name", func(cfg *config.Venue) { cfg.Sessions[0].CompID = "SIM-FUND" }, "rename yours"},
	} {
		cfg := config.Demo()
		cfg.DataDir = t.TempDir()
		c.change(cfg)
		before := len(cfg.Sessions)
		_, err := Prepare(cfg)
		if added := len(cfg.Sessions) > before; added != (c.want == "") || c.want != "" && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s, sessions were added: %t, and the error is %v; want %q", c.name, added, err, c.want)
		}
	}
}
