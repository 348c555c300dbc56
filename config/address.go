package config

import (
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// IsLoopback reports whether host:port is certain to stay on this machine. Names other than localhost are not looked
// up, since what they resolve to can change.
func IsLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// A name needs a letter, so that a mistyped IP address does not pass for one.
var hostName = regexp.MustCompile(`^[\w.-]*[A-Za-z][\w.-]*$`)

// splitAddress reads host:port, where the host may be empty and the port 0.
func splitAddress(address string) (host string, port uint64, ok bool) {
	host, portText, splitErr := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	_, ipErr := netip.ParseAddr(host)
	return host, port, splitErr == nil && portErr == nil && (host == "" || ipErr == nil || hostName.MatchString(host))
}

const maxAddressLength = 512

func (v value) listenAddress(fallback string) string {
	address := v.name(maxAddressLength)
	if address == "" {
		return fallback
	}
	if _, _, ok := splitAddress(address); !ok {
		v.fail("%s is not an address to listen on; write host:port with a port up to 65535, such as %s", quote(address), fallback)
		return fallback
	}
	return address
}

// clash reports whether two listeners would want the same port.
func clash(a, b string) bool {
	hostA, portA, _ := splitAddress(a)
	hostB, portB, _ := splitAddress(b)
	everywhere := func(host string) bool { return host == "" || net.ParseIP(host).IsUnspecified() }
	return portA == portB && portA != 0 && (hostA == hostB || everywhere(hostA) || everywhere(hostB))
}

// serverAddress is host:port, after the URL scheme if it has the given one.
func (v value) serverAddress(scheme, example string) string {
	text := v.name(maxAddressLength)
	address := text
	if rest, isURL := strings.CutPrefix(text, scheme); isURL && scheme != "" {
		address = strings.TrimSuffix(rest, "/")
	}
	switch host, port, ok := splitAddress(address); {
	case text == "" || ok && host != "" && port != 0:
		return address
	case strings.Contains(text, "@"):
		v.fail("has a user or password in it; write only host:port, such as %s", example)
	case strings.Contains(text, ","):
		v.fail("%s is more than one address; put a list in [brackets], without quotes round the whole", quote(text))
	case strings.Contains(text, "://"):
		v.fail("%s is a URL; write host:port, such as %s, and let the tls key decide on encryption", quote(text), example)
	default:
		v.fail("%s is not a server's address; write host:port, such as %s", quote(text), example)
	}
	return ""
}

// network is an entry of an allow-list. IPv4 comes back in its four-byte form.
func (v value) network() netip.Prefix {
	text := v.text()
	prefix, err := netip.ParsePrefix(text)
	if ip, ipErr := netip.ParseAddr(text); ipErr == nil {
		prefix, err = ip.Prefix(ip.BitLen())
	}
	const mappedBits = 96
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
	}
	switch {
	case text == "":
	case err != nil:
		v.fail("%s is not an IP address or network; write a list such as [10.1.2.3, 10.2.0.0/16]", quote(text))
	case prefix != prefix.Masked():
		v.fail("%s could mean one address or its network; write %v or %v", quote(text), prefix.Addr(), prefix.Masked())
	}
	return prefix
}
