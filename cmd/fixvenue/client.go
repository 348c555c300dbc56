package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fixvenue/internal/client"
)

func clientCommand() *cobra.Command {
	var flags clientFlags
	cmd := askingVenue(&cobra.Command{
		Use:   "client [COMMAND]",
		Short: "Trade by hand, as one of the venue's members",
		Long: `Log on as a session from the configuration, with fresh sequence numbers, and show each report by its field names.
Commands come from the arguments, the terminal or a pipe. Unless typed at the terminal, a command that is bad or gets
no answer makes the exit status 1. A refusal by the venue is an answer.

` + client.Help,
		Example: `  fixvenue client
  fixvenue client buy 100 AAPL @ 10.5
  fixvenue client --session BROKER2 sell 40 AAPL
  fixvenue client sell 500 AAPL @ 11 show 50 until 2h
  fixvenue client book AAPL
  fixvenue client --session DATA1 subscribe AAPL    # until interrupted
  printf 'buy 100 AAPL @ 10.5 gtc\nreplace 80 @ 10.6\ncancel\n' | fixvenue client
  fixvenue client --connect venue.example:9878 --ca ca.crt --password-env MY_SECRET`,
		RunE: func(cmd *cobra.Command, args []string) error {
			member, err := flags.client(cmd)
			if err != nil {
				return err
			}
			return runClient(cmd, member, args)
		},
	})
	set := cmd.Flags()
	set.StringVar(&flags.session, "session", "", "the `CompID` to log on as (default: the first session)")
	set.StringVar(&flags.connect, "connect", "", "the venue's `host:port` (default: fix.listen)")
	set.StringVar(&flags.passwordEnv, "password-env", "", "the `variable` that holds the password (default: the session's password_env)")
	set.StringVar(&flags.tls.CA, "ca", "", "verify the venue against this CA `file` (default: trust only fix.tls.cert_file)")
	set.StringVar(&flags.tls.Cert, "cert", "", "client certificate `file`")
	set.StringVar(&flags.tls.Key, "key", "", "the client certificate's key `file`")
	set.DurationVar(&flags.timeout, "timeout", 10*time.Second, "how long to wait for each answer")
	cmd.MarkFlagsRequiredTogether("cert", "key")
	return cmd
}

func runClient(cmd *cobra.Command, member *client.Client, args []string) error {
	if len(args) > 0 {
		script := strings.Join(args, " ")
		if strings.HasPrefix(strings.ToLower(script), "subscribe ") {
			script += "\nwait"
		}
		return member.Run(cmd.Context(), linesOf(strings.NewReader(script)))
	}
	terminal, ok := inputTerminal(cmd)
	if !ok {
		return member.Run(cmd.Context(), linesOf(cmd.InOrStdin()))
	}
	return withRawTerminal(terminal, cmd.InOrStdin(), cmd.OutOrStdout(), func(screen *term.Terminal) error {
		// Writing through the screen keeps a half-typed line whole when a fill arrives.
		member.Reports, member.Notes, member.Interactive = screen, screen, true
		screen.SetPrompt(member.SenderCompID + "> ")
		err := member.Run(cmd.Context(), screen.ReadLine)
		screen.SetPrompt("")
		_, _ = screen.Write(nil) // takes the prompt away if the venue ended the session
		return err
	})
}

func linesOf(r io.Reader) client.Input {
	scanner := bufio.NewScanner(r)
	return func() (string, error) {
		if scanner.Scan() {
			return scanner.Text(), nil
		}
		if err := scanner.Err(); err != nil {
			return "", fmt.Errorf("reading commands: %w", err)
		}
		return "", io.EOF
	}
}
