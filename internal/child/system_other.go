//go:build !linux

package child

import (
	"net"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return nil }

// reservePort can only find a port that is free now, since these systems let no second socket bind it.
func reservePort() (port int, release func() error, err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, nil, err
	}
	return listener.Addr().(*net.TCPAddr).Port, func() error { return nil }, listener.Close()
}
