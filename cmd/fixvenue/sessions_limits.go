package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/operate"
)

func sessionLimitsCommand() *cobra.Command {
	cmd := changing(&cobra.Command{
		Use:   "limits SESSION",
		Short: "Show or change a session's throttles",
		Long: `Show a session's throttles, after changing those that are given. The member stays logged on. A new rate keeps its
algorithm, with a burst of one second's worth; ` + "`fixvenue limits`" + ` can set the rest, and take a change back.`,
		Example:           "  fixvenue sessions limits BROKER1\n  fixvenue sessions limits BROKER1 --orders 2000 --in-flight 500",
		Args:              oneName,
		ValidArgsFunction: completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			sessions, err := fetch[[]operate.Session](cmd, "/sessions")
			if err != nil {
				return err
			}
			i := slices.IndexFunc(sessions, func(s operate.Session) bool { return s.CompID == args[0] })
			if i < 0 {
				return operate.NoSession(args[0])
			}
			s := sessions[i]
			if err := changeSessionLimits(cmd, s.Limits); err != nil {
				return err
			}
			return printResult(cmd, s.Limits, func(out io.Writer, limits []admission.State) {
				printLimits(out, []control.GatewayLimits{{Node: s.Gateway, Limits: limits}})
			})
		},
	})
	throttleFlags.addTo(cmd)
	return cmd
}

// changeSessionLimits changes those that have a flag, in the venue and in limits.
func changeSessionLimits(cmd *cobra.Command, limits []admission.State) error {
	values := map[int]*admission.Value{}
	for i, limit := range limits {
		flag := cmd.Flag(strings.ReplaceAll(limit.Limit, "_", "-"))
		if flag == nil || !flag.Changed {
			continue
		}
		n, _ := strconv.Atoi(flag.Value.String())
		if n < 1 {
			return fmt.Errorf("--%s %q is not a whole number of 1 or more; write one in plain digits", flag.Name, flag.Value)
		}
		if values[i] = (&admission.Value{Max: n}); limit.Rate != nil {
			rate := *limit.Rate
			rate.Rate, rate.Burst, rate.Drain = n, 0, 0
			values[i] = &admission.Value{Rate: &rate}
		}
	}
	for i := range limits {
		if values[i] == nil {
			continue
		}
		changed, err := changeLimit(cmd, limits[i].Name, values[i])
		if err != nil {
			return err
		}
		limits[i].Value, limits[i].Changed = changed.Value, true
	}
	return nil
}
