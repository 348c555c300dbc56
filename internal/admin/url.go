package admin

import (
	"net"
	"strings"

	"fixvenue/config"
)

// URL returns where this machine can reach an admin port that listens on address.
func URL(cfg config.Admin, address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	if cfg.TLS == nil {
		return "http://" + net.JoinHostPort(host, port)
	}
	for _, certificate := range cfg.TLS.Certificates {
		if leaf := certificate.Leaf; leaf != nil && leaf.VerifyHostname(host) != nil && len(leaf.DNSNames) > 0 && !strings.HasPrefix(leaf.DNSNames[0], "*") {
			host = leaf.DNSNames[0]
		}
	}
	return "https://" + net.JoinHostPort(host, port)
}
