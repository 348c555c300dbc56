package main

import (
	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/venue"
)

func engineCommand() *cobra.Command {
	var node nodeFlags
	v := &venue.Venue{Part: venue.Engine}
	cmd := &cobra.Command{
		Use:   "engine",
		Short: "Run matching engines of a cluster",
		Long: `Run an engine for each shard on Kafka and etcd. It starts from the latest snapshot and keeps nothing on its
own disk. It becomes active if no other engine is, and otherwise stands by.

SIGTERM hands each active shard to a standby first, so a rolling upgrade is a restart of each node in turn.`,
		Example: "  fixvenue engine --config venue.yaml --node a --admin 127.0.0.1:9891\n  fixvenue engine --config venue.yaml --shard 1 --pin-cpu 3",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfigWith(cmd, config.LoadForEngine)
			if err != nil {
				return err
			}
			return node.run(cmd, v, cfg)
		},
	}
	node.addTo(cmd)
	cmd.Flags().IntSliceVar(&v.Shards, "shard", nil, "the `shards` to run (default: all)")
	cmd.Flags().IntSliceVar(&v.CPUs, "pin-cpu", nil, "`CPUs` to pin the matching threads to, one for each shard (Linux)")
	return cmd
}
