package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

func init() { auditCommands = append(auditCommands, auditDigestCommand, auditIndexCommand) }

// withSource makes a command out of a job on the records that the flags name.
func withSource(cmd *cobra.Command, job func(store.Source) error) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		line := newProgress(cmd)
		defer line.clear()
		source, err := auditSource(cmd, line)
		if err != nil {
			return err
		}
		return job(source)
	}
	return cmd
}

func withStore(cmd *cobra.Command, job func(*store.Store) error) *cobra.Command {
	return withSource(cmd, func(source store.Source) error {
		s, err := store.Open(cmd.Context(), source)
		if err != nil {
			return err
		}
		return errors.Join(job(s), s.Close())
	})
}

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
		Example: `  fixvenue audit index    # every few minutes, as the user who searches`,
	}
	return withStore(cmd, func(s *store.Store) error { return s.Index(cmd.Context()) })
}
