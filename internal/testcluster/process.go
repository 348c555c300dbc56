package testcluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
)

// command is a program to run, and the file that takes its output.
type command struct {
	name    string // for errors
	args    []string
	logFile string
}

// process is a command that was started.
type process struct {
	command
	handle *os.Process
	exited chan struct{}
	state  *os.ProcessState // set once exited is closed
}

func (c command) start() (*process, error) {
	output, err := os.OpenFile(c.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, dieWithParent()
	p, started := &process{command: c, exited: make(chan struct{})}, make(chan error)
	go func() {
		// Linux kills the child when the thread that forked it ends, so that thread must outlive it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		_ = output.Close() // the child has its own descriptor
		p.handle = cmd.Process
		started <- err
		if err == nil {
			_ = cmd.Wait() // the state says how it ended
			p.state = cmd.ProcessState
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", c.name, err)
	}
	return p, nil
}

// run runs a command to its end.
func (c command) run(ctx context.Context) error {
	p, err := c.start()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, p.kill)()
	if <-p.exited; !p.state.Success() {
		return errors.Join(ctx.Err(), c.failure(fmt.Errorf("failed (%s)", p.state)))
	}
	return nil
}

func (p *process) kill() {
	_ = p.handle.Kill() // it fails only if the process has ended
	<-p.exited
}

// failure quotes the end of the output, since a test's directory is gone by the time that anyone looks.
func (c command) failure(err error) error {
	output, _ := os.ReadFile(c.logFile)
	return fmt.Errorf("%s %w; %s ends:\n%s", c.name, err, c.logFile, output[max(0, len(output)-3000):])
}

// freeAddresses picks ports below the ephemeral range, where no outgoing connection can take one while its
// member is down.
func freeAddresses(n int) ([]string, error) {
	var addresses []string
	for failures := 0; len(addresses) < n; {
		address := fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		listener, err := net.Listen("tcp", address)
		if err == nil {
			err = listener.Close()
		}
		if err == nil && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		} else if failures++; err != nil && failures > 100 {
			return nil, fmt.Errorf("find a free port: %w", err)
		}
	}
	return addresses, nil
}
