package child

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

// attributes keep Ctrl-C from a child, so that its parent can stop things in order, and end it with its parent.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// reservePort binds a socket and does not listen on it. Linux then refuses connections and picks the port for nobody
// else, but lets a child listen there. So clients that redial while it is down can reach no other program.
func reservePort() (port int, release func() error, err error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, nil, err
	}
	release = func() error { return unix.Close(fd) }
	err = errors.Join(
		unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}),
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	name, nameErr := unix.Getsockname(fd)
	address, ok := name.(*unix.SockaddrInet4)
	if err != nil || !ok {
		return 0, nil, errors.Join(err, nameErr, release())
	}
	return address.Port, release, nil
}

// LimitFiles makes every write past an offset fail from now on, as on a full disk.
func (p *Process) LimitFiles(size uint64) error {
	return unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}, nil)
}
