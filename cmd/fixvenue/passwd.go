package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fixvenue/config"
)

func passwdCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "passwd",
		Short: "Hash a session's password for password_hash",
		Long: `Read a password and print its bcrypt hash, and nothing else, on standard output.
On a terminal it asks twice, without echo. Otherwise it reads one line of standard input.`,
		Example: `  fixvenue passwd
  fixvenue passwd < broker1.secret`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("passwd takes no arguments, which other users could see; type the password or pipe it in")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			hash, err := readNewHash(cmd)
			if err != nil {
				return err
			}
			cmd.PrintErrln("Put this under the session, as password_hash:")
			_, err = fmt.Fprintln(cmd.OutOrStdout(), hash)
			return err
		},
	}
}

func readNewHash(cmd *cobra.Command) (string, error) {
	password, err := readNewPassword(cmd)
	if err != nil {
		return "", err
	}
	return config.HashPassword(password)
}

func readNewPassword(cmd *cobra.Command) ([]byte, error) {
	terminal, ok := inputTerminal(cmd)
	if !ok {
		// A line that overflows the buffer comes back cut short, but still far too long to be hashed.
		line, _, err := bufio.NewReader(cmd.InOrStdin()).ReadLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("reading the password: %w", err)
		}
		line, _, _ = bytes.Cut(line, []byte("\r"))
		return bytes.TrimPrefix(line, []byte("\ufeff")), nil
	}
	password, err := askPassword(cmd, terminal, "Password: ")
	if err != nil {
		return nil, err
	}
	again, err := askPassword(cmd, terminal, "Again: ")
	if err == nil && !bytes.Equal(password, again) {
		return nil, errors.New("the two passwords differ; try again")
	}
	return password, err
}

// askPassword reads in raw mode, where Ctrl-C is a key and not a signal, so that echo always comes back on.
func askPassword(cmd *cobra.Command, terminal int, prompt string) (password []byte, err error) {
	err = withRawTerminal(terminal, cmd.InOrStdin(), cmd.ErrOrStderr(), func(screen *term.Terminal) error {
		line, err := screen.ReadPassword(prompt)
		if errors.Is(err, io.EOF) {
			cmd.PrintErr("\r\n") // only Enter ends the prompt's line
			return errors.New("no password was given")
		}
		password = []byte(line)
		return err
	})
	return password, err
}
