package main

import (
	"github.com/spf13/cobra"

	"fixvenue/internal/audit"
)

func init() { auditCommands = append(auditCommands, auditSessionsCommand) }

func auditSessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "Show what happened to sessions and the venue, as a timeline or a daily summary",
		Long: `Show logons, refused logons, disconnects, gaps, resends, resets, throttles, breaker trips, changes of gateway,
cutovers, halts and operators' actions. What concerns the whole venue is shown whichever sessions are chosen.`,
		Example: `  fixvenue audit sessions --session BROKER1 --date today --zone "New York"
  fixvenue audit sessions --daily --from 2027-01-01 --format csv > january.csv`,
		Args: needs(0, ""),
	}
	whose, format := addScope(cmd), addFormat(cmd, rowFormats...)
	daily := cmd.Flags().Bool("daily", false, "counts for each day and session, in place of the timeline")
	return query(cmd, func(records audit.Records, _ []string) error {
		scope, err := whose.scope()
		if err != nil {
			return err
		}
		write, noun := records.WriteTimeline, "incident"
		if *daily {
			write, noun = records.WriteDaily, "daily row"
		}
		rows, err := write(cmd.Context(), cmd.OutOrStdout(), format.Format, scope)
		if err != nil {
			return err
		}
		return account(cmd, records, scope, rows, noun)
	})
}
