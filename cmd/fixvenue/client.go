package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fixvenue/config"
	"fixvenue/internal/client"
)

// clientFlags is what the command line may say in place of the configuration.
type clientFlags struct {
	session     string
	connect     string
	passwordEnv string
	tls         client.TLSFiles
	timeout     time.Duration
}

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

func (f clientFlags) client(cmd *cobra.Command) (*client.Client, error) {
	if f.timeout <= 0 {
		return nil, fmt.Errorf("--timeout %v leaves no time for an answer; give one such as 10s", f.timeout)
	}
	venue, err := loadConfigWithoutSecrets(cmd)
	if err != nil {
		return nil, err
	}
	session, err := findSession(venue, f.session)
	if err != nil { // an operator may have added it
		if running, unanswered := asRunning(cmd, venue); unanswered == nil {
			venue = running
			session, err = findSession(venue, f.session)
		}
	}
	if err != nil {
		return nil, err
	}
	member := &client.Client{
		SenderCompID: session.CompID, TargetCompID: venue.CompID, Dialect: session.Version,
		HeartBtInt: 30 * time.Second, Timeout: f.timeout, Reports: cmd.OutOrStdout(), Notes: cmd.ErrOrStderr(),
	}
	for _, instrument := range venue.Instruments {
		member.Symbols = append(member.Symbols, instrument.Symbol)
	}
	if member.Address, err = f.address(venue.FIX.Listen); err != nil {
		return nil, err
	}
	if session.CertificateName != "" && f.tls.Cert == "" {
		return nil, fmt.Errorf("%s logs on with a certificate for %q; give it in --cert and --key", session.CompID, session.CertificateName)
	}
	if f.tls.VenueCert = venue.FIX.CertFile; f.tls != (client.TLSFiles{}) {
		if member.TLS, err = f.tls.Load(); err != nil {
			return nil, err
		}
	}
	if f.passwordEnv == "" && !session.Password.Required() {
		return member, nil
	}
	if member.TLS == nil && !config.IsLoopback(member.Address) && !venue.FIX.PrivateNetwork {
		return nil, fmt.Errorf("the password would reach %s in clear; use TLS with --ca, or set fix.private_network", member.Address)
	}
	member.Password, err = f.password(cmd, session)
	return member, err
}

func findSession(venue *config.Venue, compID string) (config.Session, error) {
	var names []string
	for _, session := range venue.Sessions {
		if compID == "" || session.CompID == compID {
			return session, nil
		}
		names = append(names, session.CompID)
	}
	const shown = 10
	if len(names) > shown {
		names = append(names[:shown], "...")
	}
	return config.Session{}, fmt.Errorf("%s has no session %q; use one of %s", cmp.Or(venue.Source, "the demo venue"), compID,
		strings.Join(names, ", "))
}

func (f clientFlags) address(listen string) (string, error) {
	host, port, err := net.SplitHostPort(cmp.Or(f.connect, listen))
	switch {
	case err != nil:
		return "", fmt.Errorf("--connect %q is not an address; write host:port, such as 127.0.0.1:9878", f.connect)
	case port == "0":
		return "", errors.New("port 0 lets the venue choose a port; give the address that it printed in --connect")
	case host == "" || net.ParseIP(host).IsUnspecified():
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

func (f clientFlags) password(cmd *cobra.Command, session config.Session) (string, error) {
	if variable := cmp.Or(f.passwordEnv, session.Password.Env); variable != "" {
		return config.PasswordFrom(variable)
	}
	terminal, ok := inputTerminal(cmd)
	if !ok {
		return "", fmt.Errorf("%s needs a password, and there is no terminal to ask at; name a variable that holds it in --password-env",
			session.CompID)
	}
	password, err := askPassword(cmd, terminal, "Password for "+session.CompID+": ")
	return string(password), err
}
