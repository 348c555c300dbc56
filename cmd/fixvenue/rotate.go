package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
)

func rotateCommand() *cobra.Command {
	var rotation control.Rotation
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Make a standby engine active, unnoticed by members",
		Long: `Make a standby the active engine, on a cluster or on a running ` + "`up`" + `. It refuses a target that lags, or whose
state hash differs. Without --shard it rotates every shard in turn, and stops at the first refusal.`,
		Example: "  fixvenue rotate\n  fixvenue rotate --config venue.yaml --shard 1 --to b",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCluster(cmd, func(cfg *config.Venue, cluster *coord.Cluster) error {
				rotation.Step = func(step string) { _, _ = fmt.Fprintln(cmd.OutOrStdout(), step) }
				first, last := 0, cfg.Shards-1
				if cmd.Flag("shard").Changed {
					if rotation.Shard < first || rotation.Shard > last {
						return fmt.Errorf("--shard %d: the venue's shards are numbered from 0 to %d", rotation.Shard, last)
					}
					first, last = rotation.Shard, rotation.Shard
				}
				for rotation.Shard = first; rotation.Shard <= last; rotation.Shard++ {
					if err := control.Rotate(cmd.Context(), cluster, rotation); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	cmd.Flags().IntVar(&rotation.Shard, "shard", 0, "the `shard` to rotate (default: all)")
	cmd.Flags().StringVar(&rotation.To, "to", "", "the `node` to make active (default: the standby that lags least)")
	return cmd
}

// withCluster calls use with the running venue that the configuration describes.
func withCluster(cmd *cobra.Command, use func(*config.Venue, *coord.Cluster) error) error {
	cfg, err := loadConfigWith(cmd, config.LoadForCluster)
	if err != nil {
		return err
	}
	cluster, leave, err := coord.Reach(cmd.Context(), cfg, newLogger(cmd))
	if err != nil {
		return err
	}
	defer leave()
	return use(cfg, cluster)
}
