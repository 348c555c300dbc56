//go:build unix

// Package testredis runs the redis-server on PATH for a test, on a loopback port and with nothing saved.
// It signals only the process that it started, and ends it with the test.
package testredis

import (
	"context"
	"fmt"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"fixvenue/internal/child"
)

// Server is a Redis server. Its methods must be called on the test's goroutine.
type Server struct {
	Address string

	t       testing.TB
	args    []string
	process *child.Process // nil while killed
}

// Start returns once the server takes connections. Any args are passed on, such as "--requirepass", "secret".
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	var ports child.Ports
	addresses, err := ports.Reserve(1)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: addresses[0], t: t, args: args}
	t.Cleanup(func() {
		s.Kill()
		_ = ports.Release()
	})
	s.Restart()
	return s
}

// Kill ends the server with SIGKILL, and returns once it is gone.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Kill() // it is gone either way
		s.process = nil
	}
}

// Restart starts an empty server at the same address, killing any that still runs.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	if err := s.launch(); err != nil {
		s.t.Fatal(err)
	}
}

// Pause makes the server hang, with its connections open.
func (s *Server) Pause() { s.signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (s *Server) Resume() { s.signal(syscall.SIGCONT) }

func (s *Server) signal(signal os.Signal) {
	if err := s.process.Signal(signal); err != nil {
		s.t.Fatalf("signal redis-server: %v", err)
	}
}

// launch reads readiness from the server's own log, since whatever answers on the port might be another's.
func (s *Server) launch() (err error) {
	host, port, _ := net.SplitHostPort(s.Address)
	args := append([]string{"redis-server", "--bind", host, "--port", port, "--dir", s.t.TempDir(), "--save", ""}, s.args...)
	if s.process, err = (child.Command{Name: args[0], Args: args}).Start(); err != nil {
		return fmt.Errorf("%w; install Redis, as with `apt-get install redis-server`", err)
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), 30*time.Second)
	defer cancel()
	return s.process.Await(ctx, s.process.Says("Ready to accept connections"))
}
