package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"fixvenue/internal/onboard"
)

type specFlags struct {
	session, out, ca string
	connect          []string
}

func specCommand() *cobra.Command {
	var flags specFlags
	cmd := askingVenue(&cobra.Command{
		Use:   "spec",
		Short: "Write the dictionaries, rules of engagement and settings that members need",
		Long: `Write the rules of engagement and a QuickFIX data dictionary for each FIX version. With --session, write them for that
session's version, with initiator settings for QuickFIX/J, C++, Go and n. The folder can be sent to the member as it is:
it holds no secret, and names no other member.
Sessions and instruments are the running venue's, or if none answers the file's.`,
		Example: `  fixvenue spec
  fixvenue spec --session BROKER1
  fixvenue spec --session BROKER1 --connect fix1.example:9878,fix2.example:9878 --ca ca.crt --out broker1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	})
	set := cmd.Flags()
	set.StringVar(&flags.session, "session", "", "the member's `CompID`")
	set.StringVar(&flags.out, "out", "", "the `folder` to write (default: fix-spec, or fix-spec-COMPID)")
	set.StringSliceVar(&flags.connect, "connect", nil, "each gateway's `host:port`, as the member reaches it (default: from fix.listen)")
	set.StringVar(&flags.ca, "ca", "", "the CA `file` that the member is to trust (default: the last certificate in fix.tls.cert_file)")
	return cmd
}

func (f specFlags) run(cmd *cobra.Command) error {
	kit, err := f.kit(cmd)
	if err != nil {
		return err
	}
	files, err := kit.Files()
	if err != nil {
		return err
	}
	if f.out == "" {
		if f.out = "fix-spec"; f.session != "" {
			f.out += "-" + url.QueryEscape(f.session)
		}
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return fmt.Errorf("%w; name another folder in --out", err)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, file := range files {
		path := filepath.Join(f.out, file.Name)
		if err := os.WriteFile(path, file.Content, 0o644); err != nil {
			return err
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\n", path, file.Purpose)
	}
	if kit.Session != nil && kit.Trust != nil && !kit.Trust.Rooted() {
		cmd.PrintErrln("The certificate to trust is not a root. Give the root in --ca, or QuickFIX C++ and n will refuse a private CA, " +
			"and the member's settings may not outlast a renewal.")
	}
	return table.Flush()
}

func (f specFlags) kit(cmd *cobra.Command) (kit onboard.Kit, err error) {
	if kit.Venue, err = loadConfigWithoutSecrets(cmd); err != nil {
		return kit, err
	}
	switch running, err := asRunning(cmd, kit.Venue); {
	case err == nil:
		kit.Venue = running
	case overHTTP(cmd):
		return kit, err
	default:
		cmd.PrintErrf("Going by the configuration alone, without any change that operators have made: %v\n", err)
	}
	if kit.Trust, err = onboard.LoadTrust(kit.Venue.FIX.CertFile, f.ca); err != nil {
		return kit, err
	}
	if f.session != "" {
		session, err := findSession(kit.Venue, f.session)
		if err != nil {
			return kit, err
		}
		kit.Session = &session
	}
	if f.connect == nil && kit.Session != nil {
		if f.connect, err = publicAddress(kit.Venue.FIX.Listen, kit.Trust.Name()); err != nil {
			return kit, err
		}
	}
	for _, address := range f.connect {
		host, port, _ := net.SplitHostPort(address)
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || !hostForm.MatchString(host) {
			return kit, fmt.Errorf("--connect %q is not an address; write host:port, such as fix.example:9878", address)
		}
		kit.Gateways = append(kit.Gateways, onboard.Gateway{Host: host, Port: port})
	}
	return kit, nil
}

var hostForm = regexp.MustCompile(`^[\w.:%-]+$`)

// publicAddress falls back on the name in the venue's certificate, since a member cannot dial "every address".
func publicAddress(listen, certified string) ([]string, error) {
	host, port, _ := net.SplitHostPort(listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = certified
	}
	if host == "" || port == "0" {
		return nil, errors.New("fix.listen does not say where a member finds the venue; give its host:port in --connect")
	}
	return []string{net.JoinHostPort(host, port)}, nil
}
