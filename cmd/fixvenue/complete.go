package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/operate"
)

// completeWait is how long a shell may hang on a venue that does not answer.
const completeWait = 2 * time.Second

var (
	completeSymbols = completeFrom("/instruments", func(in operate.Instrument) string { return in.Symbol }, func(cfg *config.Venue) (all []operate.Instrument) {
		for _, in := range cfg.Instruments {
			all = append(all, operate.Instrument{InstrumentEntry: in.Entry()})
		}
		return all
	})
	completeSessions = completeFrom("/sessions", func(s operate.Session) string { return s.CompID }, sessionsInFile)
	completeFirms    = completeFrom("/sessions", func(s operate.Session) string { return s.Firm }, sessionsInFile)
	completeLimits   = completeFrom("/limits", func(s admission.State) string { return s.Name }, func(*config.Venue) []admission.State { return nil })
)

func sessionsInFile(cfg *config.Venue) (all []operate.Session) {
	for _, s := range cfg.Sessions {
		all = append(all, operate.Session{SessionEntry: s.Entry()})
	}
	return all
}

// completeFrom offers the names of the running venue's things, or else of the file's, as a command's one argument.
func completeFrom[T any](path string, name func(T) string, inFile func(*config.Venue) []T) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		things, err := fetchBriefly[[]T](cmd, path)
		if cfg, cfgErr := loadConfigWithoutSecrets(cmd); err != nil && cfgErr == nil {
			things = inFile(cfg)
		}
		for _, thing := range things {
			if strings.HasPrefix(name(thing), typed) {
				names = append(names, name(thing))
			}
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}

func completeStandbys(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	status, _ := fetchBriefly[control.Status](cmd, "/status") // with no venue there are none
	for _, e := range status.Engines {
		if e.Role == control.Standby && !slices.Contains(names, e.Node) {
			names = append(names, e.Node)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func fetchBriefly[Result any](cmd *cobra.Command, path string) (Result, error) {
	ctx, cancel := context.WithTimeout(cmd.Root().Context(), completeWait)
	defer cancel()
	cmd.SetContext(ctx)
	return fetch[Result](cmd, path)
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err)
	}
}

// oneName wants the one argument that a command's Use names. An empty one, as from a variable that is not set, is
// refused, so that it is never taken for everything.
func oneName(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		example, _, _ = strings.Cut(example, "  ")
		return fmt.Errorf("%s takes one %s; for example, `%s`", cmd.CommandPath(), strings.Fields(cmd.Use)[1], example)
	}
	return nil
}
