package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"fixvenue/config"
)

func configCommand() *cobra.Command {
	check := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Report every mistake in a configuration file",
		Long: `Report every mistake in FILE (default fixvenue.yaml) with its line and fix, and exit with status 1 if there is any.
It reads the password variables and certificates that the file names, as "up" does, and connects to nothing.`,
		Example: `  fixvenue config check
  BROKER1_SECRET=... fixvenue config check /etc/fixvenue/venue.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: checkConfig,
	}
	group := &cobra.Command{
		Use:     "config",
		Short:   "Work with the configuration file",
		Example: check.Example,
		// Without these, cobra answers a misspelt "check" with help and status 0, which a script takes for a pass.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(check)
	return group
}

func checkConfig(cmd *cobra.Command, args []string) error {
	path, err := configPath(cmd, args)
	if err != nil {
		return err
	}
	venue, err := config.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; name the file to check, or write one with `fixvenue init`", err)
	} else if err != nil {
		return err
	}
	log, etcd, transport := "embedded log", "embedded etcd", "FIX"
	if venue.Kafka != nil {
		log = "Kafka"
	}
	if venue.Etcd != nil {
		etcd = "external etcd"
	}
	if venue.FIX.TLS != nil {
		transport = "FIX over TLS"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid: %s, %s on %s, %s, %s, %s, %s, %s\n", path, venue.CompID,
		transport, venue.FIX.Listen, countOf(len(venue.Instruments), "instrument"), countOf(len(venue.Sessions), "session"),
		countOf(venue.Shards, "shard"), log, etcd)
	return err
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
