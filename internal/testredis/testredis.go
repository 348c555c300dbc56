//go:build unix

// Package testredis runs the redis-server on PATH for a test, on a loopback port and with nothing saved.
// It signals only the process that it started, and ends it with the test.
package testredis

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Server is a Redis server. Its methods must be called on the test's goroutine.
type Server struct {
	Address string

	t       testing.TB
	args    []string
	process *os.Process // nil while killed
	exited  chan struct{}
}

// Start returns once the server takes connections. Any args are passed on, such as "--requirepass", "secret".
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	s := &Server{t: t, args: args}
	t.Cleanup(s.Kill)
	var err error
	for range 10 {
		// Below the ephemeral range, no outgoing connection can take the port while the server is down.
		s.Address = fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		if err = s.launch(); err == nil {
			return s
		}
	}
	t.Fatal(err)
	return nil
}

// Kill ends the server with SIGKILL, and returns once it is gone.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Kill() // it fails only if the process has ended
		<-s.exited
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
func (s *Server) launch() error {
	dir := s.t.TempDir()
	output, err := os.Create(filepath.Join(dir, "redis.log"))
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }() // the child has its own descriptor
	host, port, _ := net.SplitHostPort(s.Address)
	cmd := exec.Command("redis-server", append([]string{"--bind", host, "--port", port, "--dir", dir, "--save", ""}, s.args...)...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &attributes
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%w; install Redis, as with `apt-get install redis-server`", err)
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the log says how it ended
		close(exited)
	}()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case <-time.After(5 * time.Millisecond):
			if log, _ := os.ReadFile(output.Name()); strings.Contains(string(log), "Ready to accept connections") {
				return nil
			}
			continue
		case <-exited:
		case <-deadline:
		}
		s.Kill()
		log, _ := os.ReadFile(output.Name())
		return fmt.Errorf("redis-server did not start:\n%s", log)
	}
}

var attributes syscall.SysProcAttr
