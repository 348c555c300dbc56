package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/cobra"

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
