package main

import (
	"fmt"
	"io"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/throttle"
)

func limitsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "limits",
		Short: "Show and change throttles and breakers on a running venue",
		Long: `Show each gateway's limits and breakers, how much of each is in use, and how much it has refused.
A change is journalled, reaches every gateway within half a second, and outlives a restart.`,
		Example: "  fixvenue limits\n  fixvenue limits set session/BROKER1/orders --rate 1000\n  fixvenue limits set shard/0/breaker --mode open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCluster(cmd, func(_ *config.Venue, cluster *coord.Cluster) error {
				gateways, err := control.Limits(cmd.Context(), cluster)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), gateways)
				}
				return printLimits(cmd.OutOrStdout(), gateways)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(setLimitCommand(), &cobra.Command{
		Use:     "reset NAME",
		Short:   "Go back to the file's limit, or let a breaker decide for itself",
		Example: "  fixvenue limits reset session/BROKER1/orders",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return changeLimit(cmd, args[0], nil) },
	})
	return cmd
}

func setLimitCommand() *cobra.Command {
	var (
		rate  throttle.Limit
		value admission.Value
	)
	cmd := &cobra.Command{
		Use:   "set NAME",
		Short: "Replace a limit, or force a breaker",
		Example: `  fixvenue limits set session/BROKER1/orders --rate 1000 --burst 200
  fixvenue limits set session/BROKER1/orders --algorithm leaky_bucket --rate 100 --queue 50
  fixvenue limits set session/BROKER1/in_flight --max 200
  fixvenue limits set firm/ACME/orders --rate 5000
  fixvenue limits set session/BROKER1/breaker --mode closed`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if rate != (throttle.Limit{}) || cmd.Flag("rate").Changed {
				value.Rate = &rate
			}
			return changeLimit(cmd, args[0], &value)
		},
	}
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

func changeLimit(cmd *cobra.Command, name string, value *admission.Value) error {
	change := admission.Change{Name: name, Value: value, Operator: fmt.Sprint("uid ", os.Getuid())}
	if me, err := user.Current(); err == nil {
		change.Operator = me.Username
	}
	return withCluster(cmd, func(_ *config.Venue, cluster *coord.Cluster) error {
		if err := control.ChangeLimit(cmd.Context(), cluster, change); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s is changed, and the change is in the journal.\n", name)
		return err
	})
}

func printLimits(out io.Writer, gateways []control.GatewayLimits) error {
	var text strings.Builder
	text.WriteString("GATEWAY\tNAME\tLIMIT\tFROM\tUSED\tREFUSED\n")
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
			fmt.Fprintf(&text, "%s\t%s\t%s\t%s\t%s\t%d\n", g.Node, s.Name, limit, from, used, s.Refused)
		}
	}
	return printTable(out, text.String())
}
