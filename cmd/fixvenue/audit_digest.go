package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

func init() { auditCommands = append(auditCommands, auditDigestCommand, auditIndexCommand) }

func auditDigestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Print a line that stands for the whole journal so far",
		Long: `Print a line that stands for the whole journal so far. Keep it where those who run the venue cannot change it.
audit verify can then show that the journal has been neither cut short nor rewritten since.`,
		Example: `  fixvenue audit digest >> /mnt/compliance/digests.txt`,
	}
	return withStore(cmd, func(s *store.Store) error {
		head, err := verify.Head(cmd.Context(), s)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), head)
		}
		return err
	})
}

func auditIndexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Bring the search index up to date, so that the next search does not have to",
		Example: `  fixvenue audit index    # after copying an archive here, or every few minutes on Kafka`,
	}
	return withStore(cmd, func(s *store.Store) error { return s.Index(cmd.Context()) })
}
