package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
)

func statusCommand() *cobra.Command {
	return viewing(&cobra.Command{
		Use:   "status",
		Short: "Show each node's role, epoch, sequence number, lag and state hash",
		Long: `Ask every node of a cluster, or of a running ` + "`up`" + `, where it stands. A shard's engines all answer at one
sequence number, so their state hashes must be equal. Lag is how many commands an engine had yet to apply.`,
		Example: "  fixvenue status\n  fixvenue status --config venue.yaml --json | jq .problems",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if overHTTP(cmd) {
				return show(cmd, "/status?verify=true", printStatus)
			}
			return withCluster(cmd, func(cfg *config.Venue, cluster *coord.Cluster) error { // which needs no gateway
				status, err := control.Inspect(cmd.Context(), cluster, cfg.Shards)
				if err != nil {
					return err
				}
				return printResult(cmd, status, printStatus)
			})
		},
	})
}

func printStatus(out io.Writer, status *control.Status) {
	printRow(out, "SHARD", "ENGINE", "ROLE", "EPOCH", "SEQ", "LAG", "STATE HASH")
	for _, e := range status.Engines {
		printRow(out, fmt.Sprint(e.Shard), e.Node, string(e.Role), fmt.Sprint(e.Epoch), fmt.Sprint(e.Seq), fmt.Sprint(e.Lag), e.Hash)
	}
	printRow(out)
	printRow(out, "GATEWAY", "ROLE", "ADDRESS", "LOGGED ON")
	for _, g := range status.Gateways {
		printRow(out, g.Node, string(g.Role), g.Address, some(g.Sessions, func(s string) string { return s }))
	}
	for i, problem := range status.Problems {
		if i == 0 {
			printRow(out)
		}
		printRow(out, "Problem: "+problem)
	}
}
