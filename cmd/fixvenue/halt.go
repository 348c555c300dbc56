package main

import (
	"errors"
	"net/http"

	"github.com/spf13/cobra"

	"fixvenue/internal/admin"
	"fixvenue/internal/operate"
)

func stateCommand(verb, short string, state operate.State) *cobra.Command {
	var all bool
	cmd := changing(&cobra.Command{
		Use:   verb + " SYMBOL",
		Short: short,
		Long: short + `. Open orders stay in the book.
An instrument's state and the venue's are set apart, and the stricter holds.`,
		Example:           "  fixvenue " + verb + " AAPL\n  fixvenue " + verb + ` --all --reason "incident 42"`,
		ValidArgsFunction: completeSymbols,
		RunE: func(cmd *cobra.Command, args []string) error {
			path := "/market/state"
			if all && len(args) > 0 {
				return errors.New("both a symbol and --all are given; keep one of them")
			} else if !all {
				if err := oneName(cmd, args); err != nil {
					return errors.New(err.Error() + ", or --all for the whole venue")
				}
				path = pathOf("instruments", args[0], "state")
			}
			return changeVenue(cmd, http.MethodPost, path, admin.NewState{State: state})
		},
	})
	cmd.Flags().BoolVar(&all, "all", false, "the whole venue, in place of a symbol")
	return cmd
}

func killCommand(verb, short string) *cobra.Command {
	var firm string
	cmd := changing(&cobra.Command{
		Use:               verb + " SESSION",
		Short:             short,
		Long:              short + ". A killed session stays logged on, and gets its reports.",
		Example:           "  fixvenue " + verb + " BROKER1\n  fixvenue " + verb + ` --firm ACME --reason "asked by their risk desk"`,
		ValidArgsFunction: completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			path := pathOf("firms", firm, verb)
			if firm != "" && len(args) > 0 {
				return errors.New("both a session and --firm are given; keep one of them")
			} else if firm == "" {
				if err := oneName(cmd, args); err != nil {
					return errors.New(err.Error() + ", or --firm and a firm's name")
				}
				path = pathOf("sessions", args[0], verb)
			}
			return changeVenue(cmd, http.MethodPost, path, struct{}{})
		},
	})
	cmd.Flags().StringVar(&firm, "firm", "", "every session of a `firm`, in place of one")
	completeFlag(cmd, "firm", completeFirms)
	return cmd
}

func bustCommand() *cobra.Command {
	return changing(&cobra.Command{
		Use:               "bust TRADE_ID",
		Short:             "Cancel a trade, and tell both sides",
		Long:              "Cancel a trade, and tell both sides. It cannot be undone. `fixvenue instruments book` shows the latest trades' IDs.",
		Example:           `  fixvenue bust 17 --reason "clearly erroneous"`,
		Args:              oneName,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeVenue(cmd, http.MethodPost, pathOf("trades", args[0], "bust"), struct{}{})
		},
	})
}
