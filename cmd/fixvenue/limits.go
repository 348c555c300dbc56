package main

import (
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/internal/operate"
	"fixvenue/throttle"
)

func limitsCommand() *cobra.Command {
	cmd := viewing(&cobra.Command{
		Use:   "limits",
		Short: "Show and change throttles and breakers on a running venue",
		Long: `Show each gateway's limits and breakers, how much of each is in use, and how much it has refused.
A change is journalled, reaches every gateway within half a second, and outlives a restart.`,
		Example: "  fixvenue limits\n  fixvenue limits set session/BROKER1/orders --rate 1000\n  fixvenue limits set shard/0/breaker --mode open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if overHTTP(cmd) { // that gateway's alone
				limits, err := fetch[[]admission.State](cmd, "/limits")
				if err != nil {
					return err
				}
				return printResult(cmd, []control.GatewayLimits{{Limits: limits}}, printLimits)
			}
			return withCluster(cmd, func(_ *config.Venue, cluster *coord.Cluster) error {
				gateways, err := control.Limits(cmd.Context(), cluster)
				if err != nil {
					return err
				}
				return printResult(cmd, gateways, printLimits)
			})
		},
	})
	cmd.AddCommand(setLimitCommand(), changing(&cobra.Command{
		Use:               "reset NAME",
		Short:             "Go back to the file's limit, or let a breaker decide for itself",
		Example:           "  fixvenue limits reset session/BROKER1/orders",
		Args:              oneName,
		ValidArgsFunction: completeLimits,
		RunE:              func(cmd *cobra.Command, args []string) error { return setLimit(cmd, args[0], nil) },
	}))
	return cmd
}

func setLimitCommand() *cobra.Command {
	var (
		rate  throttle.Limit
		value admission.Value
	)
	cmd := changing(&cobra.Command{
		Use:   "set NAME",
		Short: "Replace a limit, or force a breaker",
		Example: `  fixvenue limits set session/BROKER1/orders --rate 1000 --burst 200
  fixvenue limits set session/BROKER1/orders --algorithm leaky_bucket --rate 100 --queue 50
  fixvenue limits set session/BROKER1/in_flight --max 200
  fixvenue limits set firm/ACME/orders --rate 5000
  fixvenue limits set session/BROKER1/breaker --mode closed`,
		Args:              oneName,
		ValidArgsFunction: completeLimits,
		RunE: func(cmd *cobra.Command, args []string) error {
			if rate != (throttle.Limit{}) || cmd.Flag("rate").Changed {
				value.Rate = &rate
			}
			return setLimit(cmd, args[0], &value)
		},
	})
	flags := cmd.Flags()
	flags.IntVar(&rate.Rate, "rate", 0, "requests a second")
	flags.IntVar(&rate.Burst, "burst", 0, "the size of a bucket (default: the rate)")
	flags.StringVar((*string)(&rate.Algorithm), "algorithm", "", fmt.Sprint("one of ", throttle.Algorithms))
	flags.IntVar(&rate.Cells, "cells", 0, "steps a second of a sliding window (default 10)")
	flags.IntVar(&rate.Queue, "queue", 0, "requests that a bucket may hold back, to release evenly")
	flags.IntVar(&rate.Drain, "drain", 0, "requests a second that leave a token bucket's queue (default: the rate)")
	flags.IntVar(&value.Max, "max", 0, "for in_flight and connections: how many at once")
	flags.StringVar((*string)(&value.Mode), "mode", "", fmt.Sprint("for a breaker: one of ", throttle.Modes))
	return cmd
}

// changeLimit returns the limit as it then stands.
func changeLimit(cmd *cobra.Command, name string, value *admission.Value) (admission.State, error) {
	method := http.MethodPut
	if value == nil {
		method, value = http.MethodDelete, &admission.Value{}
	}
	limits, err := callAPI[[]admission.State](cmd, method, pathOf("limits", name), withReason(cmd, value))
	if i := slices.IndexFunc(limits, func(s admission.State) bool { return s.Name == name }); i >= 0 {
		return limits[i], err
	}
	return admission.State{}, err
}

func setLimit(cmd *cobra.Command, name string, value *admission.Value) error {
	if _, err := changeLimit(cmd, name, value); err != nil {
		return err
	}
	return printDone(cmd, operate.Done{Message: name + " is changed, and the change is in the journal."})
}

func printLimits(out io.Writer, gateways []control.GatewayLimits) {
	printRow(out, "GATEWAY", "NAME", "LIMIT", "FROM", "USED", "REFUSED")
	for _, g := range gateways {
		for _, s := range g.Limits {
			limit, from, used := "none", "file", fmt.Sprintf("%.0f%%", 100*s.Used)
			switch {
			case s.Breaker != "":
				limit, from, used = s.Breaker, "-", "-"
			case s.Rate != nil:
				limit = s.Rate.String()
			case s.Max != 0:
				limit = fmt.Sprint(s.Max)
			}
			if s.Changed {
				from = "operator"
			}
			printRow(out, g.Node, s.Name, limit, from, used, fmt.Sprint(s.Refused))
		}
	}
}
