package main

import (
	"github.com/spf13/cobra"

	"fixvenue/internal/audit/store"
)

func init() { auditCommands = append(auditCommands, auditIndexCommand) }

func auditIndexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Bring the search index up to date, so that the next search does not have to",
		Example: `  fixvenue audit index    # after copying an archive here, or every few minutes on Kafka`,
	}
	return withStore(cmd, func(s *store.Store) error { return s.Index(cmd.Context()) })
}
