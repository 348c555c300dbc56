package main

import (
	"github.com/spf13/cobra"

	"fixvenue/internal/venue"
)

func upCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "up",
		Short: "Run a whole venue in this process",
		Long: `Run a gateway, and an active and a standby engine for each shard. The log and etcd are
embedded, under data_dir, unless the configuration names Kafka and etcd.

SIGTERM or Ctrl-C answers the requests in flight, logs the members out and flushes.`,
		Example: "  fixvenue up\n  fixvenue up --config venue.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			v := venue.Venue{Config: cfg, Logger: newLogger(cmd), Ready: func(fixAddress, adminAddress string) {
				greet(cmd.OutOrStdout(), cfg, fixAddress, adminAddress)
			}}
			return v.Run(cmd.Context())
		},
	}
}
