package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/client"
	"fixvenue/internal/drill/trader"
)

// liveFlags say what a drill or a capacity test may use of a live venue.
type liveFlags struct {
	on                              bool
	sessions, passwordEnvs, connect []string
	symbol                          string
	tls                             client.TLSFiles
	heartbeat                       time.Duration
}

func (f *liveFlags) addTo(cmd *cobra.Command) {
	f.heartbeat = 30 * time.Second
	set := cmd.Flags()
	set.BoolVar(&f.on, "live", false, "trade on the running venue in --config")
	set.StringSliceVar(&f.sessions, "session", nil, "live: the `CompIDs` to trade as; their sequence numbers are reset")
	set.StringVar(&f.symbol, "symbol", "", "live: the test `symbol` to trade")
	set.StringSliceVar(&f.connect, "connect", nil, "live: the gateways' `addresses` (default: fix.listen)")
	set.StringSliceVar(&f.passwordEnvs, "password-env", nil, "live: the `variables` that hold the passwords, one for each session (default: each password_env)")
	set.StringVar(&f.tls.CA, "ca", "", "live: verify the venue against this CA `file` (default: trust only fix.tls.cert_file)")
	set.StringVar(&f.tls.Cert, "cert", "", "live: client certificate `file`")
	set.StringVar(&f.tls.Key, "key", "", "live: the client certificate's key `file`")
	cmd.MarkFlagsRequiredTogether("cert", "key")
}

// check assumes nothing: the operator names the file, the sessions and the symbol.
func (f *liveFlags) check(cmd *cobra.Command) error {
	given := cmd.Flag("config").Changed
	switch {
	case !f.on && (given || f.sessions != nil || f.symbol != "" || f.connect != nil):
		return fmt.Errorf("--config, --session, --symbol and --connect are for --live; without it, %s starts a venue of its own", cmd.Name())
	case !f.on:
		return nil
	case !given || len(f.sessions) == 0 || f.symbol == "":
		return errors.New("--live needs --config, and the --session and --symbol that are set aside for tests")
	case len(slices.Compact(slices.Sorted(slices.Values(f.sessions)))) < len(f.sessions):
		return errors.New("--session: name each session once")
	case f.passwordEnvs != nil && len(f.passwordEnvs) != len(f.sessions):
		return errors.New("--password-env: give one variable for each session, in the same order")
	case f.heartbeat < time.Second || f.heartbeat%time.Second != 0:
		return fmt.Errorf("--heartbeat %s: give whole seconds", f.heartbeat)
	}
	return nil
}

// load returns the live venue, and a trader for each session.
func (f *liveFlags) load(cmd *cobra.Command) (venue *config.Venue, traders []trader.Config, err error) {
	if venue, err = loadConfigWith(cmd, config.LoadForCluster); err != nil {
		return nil, nil, err
	}
	listed := slices.IndexFunc(venue.Instruments, func(in config.Instrument) bool { return in.Symbol == f.symbol })
	if listed < 0 {
		return nil, nil, fmt.Errorf("--symbol %s is not in %s; list a test symbol there", f.symbol, venue.Source)
	}
	gateways, err := f.gateways(venue)
	if err != nil {
		return nil, nil, err
	}
	// A password may go in clear only if every gateway is on loopback, so the check gets one that is not.
	farthest := gateways[max(0, slices.IndexFunc(gateways, func(address string) bool { return !config.IsLoopback(address) }))]
	for i, session := range f.sessions {
		// Only the file sets a session aside; the client would also take one that an operator has added.
		if _, err := findSession(venue, session); err != nil {
			return nil, nil, err
		}
		flags := clientFlags{session: session, connect: farthest, tls: f.tls, timeout: time.Second}
		if f.passwordEnvs != nil {
			flags.passwordEnv = f.passwordEnvs[i]
		}
		member, err := flags.client(cmd)
		if err != nil {
			return nil, nil, err
		}
		traders = append(traders, trader.Config{
			CompID: member.SenderCompID, VenueCompID: member.TargetCompID, Dialect: member.Dialect, Password: member.Password,
			TLS: member.TLS, HeartBtInt: f.heartbeat, Instruments: venue.Instruments[listed : listed+1],
		})
	}
	return venue, trader.Spread(traders, gateways), nil
}

func (f *liveFlags) gateways(venue *config.Venue) (addresses []string, _ error) {
	given := f.connect
	if len(given) == 0 {
		given = []string{""}
	}
	for _, connect := range given {
		address, err := clientFlags{connect: connect}.address(venue.FIX.Listen)
		if err != nil {
			return nil, err
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}
