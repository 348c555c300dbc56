package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show each node's role, epoch, sequence number, lag and state hash",
		Long: `Ask every node of a cluster, or of a running ` + "`up`" + `, where it stands. A shard's engines all answer at one
sequence number, so their state hashes must be equal. Lag is how many commands an engine had yet to apply.`,
		Example: "  fixvenue status\n  fixvenue status --config venue.yaml --json | jq .problems",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCluster(cmd, func(cfg *config.Venue, cluster *coord.Cluster) error {
				status, err := control.Inspect(cmd.Context(), cluster, cfg.Shards)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), status)
				}
				return printStatus(cmd.OutOrStdout(), status)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printStatus(out io.Writer, status *control.Status) error {
	var text strings.Builder
	text.WriteString("SHARD\tENGINE\tROLE\tEPOCH\tSEQ\tLAG\tSTATE HASH\n")
	for _, e := range status.Engines {
		fmt.Fprintf(&text, "%d\t%s\t%s\t%d\t%d\t%d\t%s\n", e.Shard, e.Node, e.Role, e.Epoch, e.Seq, e.Lag, cmp.Or(e.Hash, "-"))
	}
	text.WriteString("\nGATEWAY\tROLE\tADDRESS\tLOGGED ON\n")
	for _, g := range status.Gateways {
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\n", g.Node, g.Role, cmp.Or(g.Address, "-"), cmp.Or(some(g.Sessions, func(s string) string { return s }), "-"))
	}
	for i, problem := range status.Problems {
		if i == 0 {
			text.WriteString("\n")
		}
		text.WriteString("Problem: " + problem + "\n")
	}
	return printTable(out, text.String())
}
