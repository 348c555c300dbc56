package main

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/store"
)

// auditCommands are added by their own files.
var auditCommands []func() *cobra.Command

func auditCommand() *cobra.Command {
	group := &cobra.Command{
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
	addSource(group)
	for _, subcommand := range auditCommands {
		group.AddCommand(subcommand())
	}
	return group
}

func addSource(cmd *cobra.Command) {
	flags := cmd.PersistentFlags()
	flags.String("data-dir", "", "read the embedded venue whose data_dir is this `folder`, or a backup of it")
	flags.String("archive", "", "the archive's `folder` (default: archive in data_dir); read alone if there is no configuration file")
}

// auditSource returns the records that the flags name. Its Progress goes to line.
func auditSource(cmd *cobra.Command, line *progress) (source store.Source, err error) {
	source.Archive = cmd.Flag("archive").Value.String()
	source.Progress = func(p store.Progress) { line.show(p.Task, p.Done, p.Total) }
	_, err = os.Lstat(defaultConfigFile)
	switch dir, configured := cmd.Flag("data-dir"), cmd.Flag("config").Changed; {
	case dir.Changed && configured:
		return source, errors.New("both --config and --data-dir name a venue; give one of them")
	case dir.Changed:
		source.Config = &config.Venue{DataDir: dir.Value.String()}
	case source.Archive == "" || configured || !errors.Is(err, fs.ErrNotExist):
		if source.Config, err = loadConfigWith(cmd, config.LoadForCluster); err == nil {
			source.Borrow = store.VenueIndex(source.Config)
		}
		return source, err
	}
	return source, nil
}

// withSource makes a command out of a job on the records that the flags name.
func withSource(cmd *cobra.Command, job func(store.Source) error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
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
		if s.Live() == nil {
			remark(cmd, "Reading the archive alone, which ends with %s. For later records too, name the venue with --config or --data-dir.", s.LastSealed())
		}
		return errors.Join(job(s), s.Close())
	})
}

// query makes a command out of a question about the records.
func query(cmd *cobra.Command, ask func(records audit.Records, args []string) error) *cobra.Command {
	partial := cmd.Flags().Bool("partial", false, "answer from what is at hand, even if older records have been pruned")
	return withStore(cmd, func(s *store.Store) error {
		err := quietly(ask(audit.Records{Store: s, Config: s.Config(), Partial: *partial}, cmd.Flags().Args()))
		if errors.Is(err, context.Canceled) {
			return errors.New("interrupted, so the answer is not complete")
		}
		return err
	})
}

// scopeFlags say whose records are wanted, and from when.
type scopeFlags struct {
	*timeFlags
	sessions, firms []string
}

func addScope(cmd *cobra.Command) *scopeFlags {
	s := &scopeFlags{timeFlags: addTimes(cmd)}
	cmd.Flags().StringSliceVar(&s.sessions, "session", nil, "only these sessions, by `CompID`")
	cmd.Flags().StringSliceVar(&s.firms, "firm", nil, "only the sessions that were these `firms`' at the time")
	return s
}

func (s *scopeFlags) scope() (audit.Scope, error) {
	span, err := s.span()
	return audit.Scope{Span: span, Sessions: s.sessions, Firms: s.firms}, err
}

// account says what was found and what was searched, and if that was nothing, what there is to search.
func account(cmd *cobra.Command, records audit.Records, scope audit.Scope, found int, noun string, conditions ...string) error {
	remark(cmd, "Found %s %s.", countOf(found, noun), scope.Describe(conditions...))
	if found > 0 {
		return nil
	}
	hints, err := records.Hints(cmd.Context(), scope)
	for _, hint := range hints {
		remark(cmd, "%s", hint)
	}
	return err
}
