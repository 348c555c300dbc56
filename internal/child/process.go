// Package child starts programs on this machine, and finds them ports on loopback. A Process is the only way to send
// a signal, so nothing else is ever signalled. On Linux a child dies with its parent.
package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// Process is a command that was started.
type Process struct {
	name   string
	cmd    *exec.Cmd
	output *output
	exited chan struct{}
}

// Command is a program to run.
type Command struct {
	Name    string // for errors
	Args    []string
	Dir     string
	Env     []string // on top of ours, as NAME=value
	LogFile string   // if set, its output is added to this file

	Stdin, Stdout *os.File // if set, they stand in place of no input, and of its share of the output
}

// Start starts the command. Kill, Terminate or Expect must follow it.
func (c Command) Start() (*Process, error) {
	output, err := newOutput(c.LogFile)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, append(os.Environ(), c.Env...), attributes()
	cmd.Stdout, cmd.Stderr = output, output
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	p, started := &Process{name: c.Name, cmd: cmd, output: output, exited: make(chan struct{})}, make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting %s: %w", c.Name, err)
	}
	return p, nil
}

// Run runs the command to its end.
func (c Command) Run(ctx context.Context) error {
	p, err := c.Start()
	if err != nil {
		return err
	}
	defer func() { _ = p.Kill() }()
	return p.Expect(ctx, 0)
}

// supervise keeps its thread, because Linux takes the end of that thread for the death of the parent.
func (p *Process) supervise(started chan<- error) {
	runtime.LockOSThread()
	defer close(p.exited)
	defer p.output.close()
	err := p.cmd.Start()
	if started <- err; err == nil {
		_ = p.cmd.Wait() // ProcessState says how it ended
	}
}

// Await calls ready until it returns nil. It gives up when the process ends.
func (p *Process) Await(ctx context.Context, ready func(context.Context) error) error {
	const longestTry, longestPause = 2 * time.Second, 50 * time.Millisecond
	for pause := 5 * time.Millisecond; ; pause = min(pause+time.Millisecond, longestPause) {
		try, cancel := context.WithTimeout(ctx, longestTry)
		err := ready(try)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return p.failure(fmt.Errorf("ended before it was ready (%s)", p.cmd.ProcessState))
		case <-ctx.Done():
			return p.failure(fmt.Errorf("is not ready: %w", errors.Join(ctx.Err(), err)))
		case <-time.After(pause):
		}
	}
}

// Says is a condition for Await: that the process has written a phrase.
func (p *Process) Says(phrase string) func(context.Context) error {
	return func(context.Context) error {
		if !strings.Contains(p.Output(), phrase) {
			return errors.New("it has not said " + phrase)
		}
		return nil
	}
}

// Signal sends a signal: SIGSTOP pauses the process, and SIGCONT resumes it.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Kill sends SIGKILL and waits for the end. It is an error if the process had ended by itself.
func (p *Process) Kill() error {
	_ = p.cmd.Process.Kill() // the state shows whether it came too late
	if <-p.exited; p.cmd.ProcessState.Exited() {
		return p.failure(fmt.Errorf("had already ended (%s)", p.cmd.ProcessState))
	}
	return nil
}

// Terminate sends SIGTERM and waits for the end. It is an error unless the exit status is zero.
func (p *Process) Terminate(ctx context.Context) error {
	_ = p.Signal(syscall.SIGTERM) // likewise
	return p.Expect(ctx, 0)
}

// Expect waits for the end. It is an error unless the process had the exit status, and wrote each phrase.
func (p *Process) Expect(ctx context.Context, status int, phrases ...string) error {
	select {
	case <-p.exited:
	case <-ctx.Done():
		return p.failure(fmt.Errorf("is still running: %w", ctx.Err()))
	}
	if p.cmd.ProcessState.ExitCode() != status {
		return p.failure(fmt.Errorf("ended with %s, not exit status %d", p.cmd.ProcessState, status))
	}
	for _, phrase := range phrases {
		if !strings.Contains(p.Output(), phrase) {
			return p.failure(fmt.Errorf("did not write %q", phrase))
		}
	}
	return nil
}

// PID is the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output is the end of what the process has written, to both streams.
func (p *Process) Output() string { return p.output.String() }

// failure quotes the output, since a disposable folder is gone by the time that anyone looks.
func (p *Process) failure(err error) error {
	const quoted = 4000
	output := p.Output()
	return fmt.Errorf("%s (pid %d) %w; its output ends:\n%s", p.name, p.PID(), err, output[max(0, len(output)-quoted):])
}
