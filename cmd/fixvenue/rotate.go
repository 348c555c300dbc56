package main

import (
	"net/http"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/coord"
	"fixvenue/internal/operate"
)

func rotateCommand() *cobra.Command {
	var (
		shard    int
		rotation operate.Rotation
	)
	cmd := changing(&cobra.Command{
		Use:   "rotate",
		Short: "Make a standby engine active, unnoticed by members",
		Long: `Make a standby the active engine, on a cluster or on a running ` + "`up`" + `. It refuses a target that lags, or whose
state hash differs. Without --shard it rotates every shard in turn, and stops at the first refusal.`,
		Example: "  fixvenue rotate\n  fixvenue rotate --config venue.yaml --shard 1 --to b",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if rotation.Shard = ifGiven(cmd, "shard", &shard); overHTTP(cmd) {
				return changeVenue(cmd, http.MethodPost, "/rotate", rotation)
			}
			return withCluster(cmd, func(cfg *config.Venue, cluster *coord.Cluster) error { // which needs no gateway
				var steps []string
				order, err := rotation.Order(cfg.Shards, operate.By{Operator: operatorName(), Reason: flagText(cmd, "reason")}, func(step string) {
					if steps = append(steps, step); !wantsJSON(cmd) {
						printRow(cmd.OutOrStdout(), step)
					}
				})
				if err == nil {
					err = order.CarryOut(cmd.Context(), cluster)
				}
				if err != nil || !wantsJSON(cmd) {
					return err
				}
				return printDone(cmd, operate.Rotated(steps))
			})
		},
	})
	cmd.Flags().IntVar(&shard, "shard", 0, "the `shard` to rotate (default: all)")
	cmd.Flags().StringVar(&rotation.To, "to", "", "the `node` to make active (default: the standby that lags least)")
	completeFlag(cmd, "to", completeStandbys)
	return cmd
}
