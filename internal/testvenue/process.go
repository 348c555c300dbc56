package testvenue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Process is a fixvenue that was started.
type Process struct {
	cmd    *exec.Cmd
	admin  string
	output output
	exited chan struct{}
}

// Start runs a subcommand in the venue's directory and with its variables. Kill must follow it.
func (b Binary) Start(v *Venue, args ...string) (*Process, error) {
	cmd := exec.Command(string(b), args...)
	p := &Process{cmd: cmd, admin: v.Admin, exited: make(chan struct{})}
	cmd.Dir, cmd.Env, cmd.SysProcAttr = v.Dir, append(os.Environ(), v.Env...), orphanPolicy()
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting fixvenue: %w", err)
	}
	return p, nil
}

// supervise keeps its thread, because Linux takes the end of that thread for the death of the parent.
func (p *Process) supervise(started chan<- error) {
	runtime.LockOSThread()
	defer close(p.exited)
	err := p.cmd.Start()
	if started <- err; err == nil {
		_ = p.cmd.Wait() // ProcessState says how it ended
	}
}

// Ready waits until /readyz says so and the process has printed its greeting, which proves that the answer was its own.
func (p *Process) Ready(ctx context.Context) error {
	for {
		status, _, err := p.Get(ctx, "/readyz")
		if status == http.StatusOK && strings.Contains(p.Output(), "fixvenue is ready") {
			return nil
		}
		select {
		case <-p.exited:
			return p.failure(fmt.Errorf("ended before it was ready (%s)", p.cmd.ProcessState))
		case <-ctx.Done():
			return p.failure(fmt.Errorf("is not ready (status %d): %w", status, errors.Join(ctx.Err(), err)))
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Get returns the status and the body of a page on the admin port.
func (p *Process) Get(ctx context.Context, path string) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.admin+path, http.NoBody)
	if err != nil {
		return 0, "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), errors.Join(err, response.Body.Close())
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
	status, err := p.Wait(ctx)
	if err == nil && status != 0 {
		err = p.failure(fmt.Errorf("did not stop cleanly (%s)", p.cmd.ProcessState))
	}
	return err
}

// Wait returns the exit status, which is -1 after a fatal signal.
func (p *Process) Wait(ctx context.Context) (int, error) {
	select {
	case <-p.exited:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-ctx.Done():
		return 0, p.failure(fmt.Errorf("is still running: %w", ctx.Err()))
	}
}

// Output is the end of what the process has written, to both streams.
func (p *Process) Output() string { return p.output.String() }

func (p *Process) failure(err error) error {
	return fmt.Errorf("fixvenue (pid %d) %w; it wrote:\n%s", p.cmd.Process.Pid, err, p.Output())
}

// output is kept in memory, so that a process can still explain a full disk.
type output struct {
	mu   sync.Mutex
	text []byte
}

const maxOutput = 1 << 20

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text[max(0, len(o.text)-maxOutput):], text...)
	return len(text), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}
