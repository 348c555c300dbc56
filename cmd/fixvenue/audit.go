package main

import (
	"github.com/spf13/cobra"
)

// auditCommands are added by their own files.
var auditCommands []func() *cobra.Command

func init() { subcommands = append(subcommands, auditCommand) }

func auditCommand() *cobra.Command {
	audit := &cobra.Command{
		Use:   "audit",
		Short: "Answer questions about sessions and orders, and prove the record whole",
		Long: `Answer questions from the venue's records, whether it is running or stopped.
The records are those of the venue in --config, unless --data-dir or --archive names others.`,
		Example: `  fixvenue audit messages --firm ACME --from "2027-01-04 14:00" --to 14:05 --zone "New York"
  fixvenue audit order A-1001
  fixvenue audit book AAPL --at "2027-01-04 14:02:07.5 ET"`,
		// Without these, cobra answers a misspelt "verify" with help and status 0, which a script takes for a pass.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, subcommand := range auditCommands {
		audit.AddCommand(subcommand())
	}
	return audit
}
