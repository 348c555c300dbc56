package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/internal/version"
)

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the release, and what it was built from",
		Example: "  fixvenue version\n  fixvenue version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := version.Read()
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(build)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "fixvenue", build.Version, build.Go, build.Platform)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, which also has the commit and its date")
	return cmd
}
