package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// inputTerminal returns the descriptor of standard input, and whether a person is typing at it.
func inputTerminal(cmd *cobra.Command) (int, bool) {
	file, ok := cmd.InOrStdin().(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func withRawTerminal(terminal int, in io.Reader, out io.Writer, use func(*term.Terminal) error) error {
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return fmt.Errorf("setting up the terminal: %w", err)
	}
	screen := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "")
	if width, height, err := term.GetSize(terminal); err == nil && width > 0 {
		_ = screen.SetSize(width, height) // it fails only if drawing does, which the next write reports
	}
	return errors.Join(use(screen), term.Restore(terminal, state))
}
