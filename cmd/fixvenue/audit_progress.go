package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"
)

// progress is a line on a terminal that says how far a long job has got. It clears itself for other output.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer // nil if there is none
	next     time.Time
	shown    bool
}

// newProgress makes the command's output share the terminal with the line. The caller ends with clear.
func newProgress(cmd *cobra.Command) *progress {
	if shared, ok := cmd.ErrOrStderr().(besideProgress); ok {
		return shared.progress
	}
	p := &progress{next: time.Now().Add(time.Second)}
	if isTerminal(cmd.ErrOrStderr()) {
		p.terminal = cmd.ErrOrStderr()
		cmd.SetErr(besideProgress{p.terminal, p})
		if isTerminal(cmd.OutOrStdout()) {
			cmd.SetOut(besideProgress{cmd.OutOrStdout(), p})
		}
	}
	return p
}

func (p *progress) show(task string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal == nil || total <= 0 || done >= total || time.Now().Before(p.next) {
		return
	}
	_, _ = fmt.Fprintf(p.terminal, "\r%s: %d%%\x1b[K", task, 100*done/total)
	p.next, p.shown = time.Now().Add(200*time.Millisecond), true
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
	}
	p.next, p.shown = time.Now().Add(time.Second), false
}

type besideProgress struct {
	out      io.Writer
	progress *progress
}

func (b besideProgress) Write(text []byte) (int, error) {
	b.progress.clear()
	return b.out.Write(text)
}
