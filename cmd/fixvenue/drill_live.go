package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/client"
	"fixvenue/internal/drill"
	"fixvenue/internal/drill/trader"
)

// liveFlags say what a drill may use of a live venue.
type liveFlags struct {
	on                              bool
	sessions, passwordEnvs, connect []string
	symbol                          string
	tls                             client.TLSFiles
	heartbeat                       time.Duration
}

func (f *liveFlags) addTo(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&f.on, "live", false, "drill the running venue in --config")
	set.StringSliceVar(&f.sessions, "session", nil, "live: the `CompIDs` to trade as; their sequence numbers are reset")
	set.StringVar(&f.symbol, "symbol", "", "live: the test `symbol` to trade")
	set.StringSliceVar(&f.connect, "connect", nil, "live: the gateways' `addresses` (default: fix.listen)")
	set.StringSliceVar(&f.passwordEnvs, "password-env", nil, "live: the `variables` that hold the passwords, one for each session (default: each password_env)")
	set.StringVar(&f.tls.CA, "ca", "", "live: verify the venue against this CA `file` (default: trust only fix.tls.cert_file)")
	set.StringVar(&f.tls.Cert, "cert", "", "live: client certificate `file`")
	set.StringVar(&f.tls.Key, "key", "", "live: the client certificate's key `file`")
	set.DurationVar(&f.heartbeat, "heartbeat", 30*time.Second, "live: HeartBtInt; a gateway that is silent for two is given up")
	cmd.MarkFlagsRequiredTogether("cert", "key")
}

// prepare gives a live drill its venue and traders. Nothing is assumed: the operator names the file, sessions and symbol.
func (f *liveFlags) prepare(cmd *cobra.Command, d *drill.Drill) (err error) {
	given := cmd.Flag("config").Changed
	switch {
	case !f.on && (given || f.sessions != nil || f.symbol != "" || f.connect != nil):
		return errors.New("--config, --session, --symbol and --connect are for --live; without it, a drill starts a venue of its own")
	case !f.on:
		return nil
	case !given || len(f.sessions) == 0 || f.symbol == "":
		return errors.New("--live needs --config, and the --session and --symbol that are set aside for drills")
	case len(slices.Compact(slices.Sorted(slices.Values(f.sessions)))) < len(f.sessions):
		return errors.New("--session: name each session once")
	case f.passwordEnvs != nil && len(f.passwordEnvs) != len(f.sessions):
		return errors.New("--password-env: give one variable for each session, in the same order")
	case f.heartbeat < time.Second || f.heartbeat%time.Second != 0:
		return fmt.Errorf("--heartbeat %s: give whole seconds", f.heartbeat)
	}
	if d.Venue, err = loadConfigWith(cmd, config.LoadForCluster); err != nil {
		return err
	}
	listed := slices.IndexFunc(d.Venue.Instruments, func(in config.Instrument) bool { return in.Symbol == f.symbol })
	if listed < 0 {
		return fmt.Errorf("--symbol %s is not in %s; list a test symbol there", f.symbol, d.Venue.Source)
	}
	gateways, err := f.gateways(d.Venue)
	if err != nil {
		return err
	}
	// A password may go in clear only if every gateway is on loopback, so the check gets one that is not.
	farthest := gateways[max(0, slices.IndexFunc(gateways, func(address string) bool { return !config.IsLoopback(address) }))]
	for i, session := range f.sessions {
		// Only the file sets a session aside; the client would also take one that an operator has added.
		if _, err := findSession(d.Venue, session); err != nil {
			return err
		}
		flags := clientFlags{session: session, connect: farthest, tls: f.tls, timeout: time.Second}
		if f.passwordEnvs != nil {
			flags.passwordEnv = f.passwordEnvs[i]
		}
		member, err := flags.client(cmd)
		if err != nil {
			return err
		}
		d.Traders = append(d.Traders, trader.Config{
			CompID: member.SenderCompID, VenueCompID: member.TargetCompID, Dialect: member.Dialect, Password: member.Password,
			TLS: member.TLS, HeartBtInt: f.heartbeat, Instruments: d.Venue.Instruments[listed : listed+1],
		})
	}
	d.Traders = trader.Spread(d.Traders, gateways)
	return nil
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
