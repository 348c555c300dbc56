package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"fixvenue/config"
	"fixvenue/internal/demo"
	"fixvenue/internal/venue"
)

func upCommand() *cobra.Command {
	var (
		simulate bool
		logs     logFlags
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Run a whole venue in this process",
		Long: `Run a gateway, and an active and a standby engine for each shard. The log and etcd are
embedded, under data_dir, unless the configuration names Kafka and etcd. At a terminal it prints a link
that signs in to the console; ` + "`fixvenue console`" + ` prints another.

--demo adds simulated traders, on sessions of their own. It needs a venue on loopback, without TLS,
Kafka, etcd or Redis, and a data_dir in which nothing but a demo has run.

SIGTERM or Ctrl-C answers the requests in flight, logs the members out and flushes.`,
		Example: "  fixvenue up --demo\n  fixvenue up --config venue.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			return runUp(cmd, cfg, logs, simulate)
		},
	}
	cmd.Flags().BoolVar(&simulate, "demo", false, "add simulated traders, who make a market in every instrument")
	logs.addTo(cmd)
	return cmd
}

func runUp(cmd *cobra.Command, cfg *config.Venue, logs logFlags, simulate bool) (err error) {
	hello := newGreeting(cfg, simulate)
	var market *demo.Market
	if simulate {
		if market, err = demo.Prepare(cfg); err != nil {
			return err
		}
	} else if cfg.Source == "" {
		_ = demo.Claim(cfg.DataDir) // the built-in venue is a demo too, unless it has come upon another's records
	}
	parts, ctx := errgroup.WithContext(cmd.Context())
	v := venue.Venue{Config: cfg, Logger: logs.logger(cmd)}
	v.Ready = func(fixAddress, adminAddress string) {
		switch {
		case simulate:
			parts.Go(func() error { return market.Run(ctx, fixAddress, v.Instruments) })
		case cfg.Source != "":
			// Only now is data_dir known to be this process's own.
			var err error
			if hello.afterDemo, err = demo.Release(cfg.DataDir); err != nil {
				parts.Go(func() error { return err })
			}
		}
		if mayShowLink(term.IsTerminal(int(os.Stdout.Fd())), simulate, cfg.Admin) {
			hello.link = v.SignInLink(adminAddress)
		}
		if logs.format == "json" {
			v.Logger.Info("ready", "node", v.Name, "admin", adminAddress, "fix", fixAddress)
		}
		hello.print(cmd.OutOrStdout(), fixAddress, adminAddress)
	}
	parts.Go(func() error { return v.Run(ctx) })
	return parts.Wait()
}

// mayShowLink keeps a link that signs in out of logs, which any pipe or file may be. A demo has nothing to guard,
// unless it runs as a service or its admin port is open to the network.
func mayShowLink(terminal, demo bool, port config.Admin) bool {
	return terminal || demo && os.Getenv("JOURNAL_STREAM") == "" && config.IsLoopback(port.Listen)
}
