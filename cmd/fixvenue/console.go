package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/internal/admin"
)

func consoleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "console",
		Short: "Print a link that signs in to the web console",
		Long: fmt.Sprintf(`Print a link that signs in to the web console, for the next %.0f minutes. It has the name and the role of the token in
$%s, or else of the one in data_dir or in a variable that the configuration names.`, admin.LinkLasts.Minutes(), tokenVariable),
		Example: "  fixvenue console\n  FIXVENUE_TOKEN=$(cat venue-data/compliance.token) fixvenue console\n  fixvenue console --url https://gw1.example:9879",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfigWithoutSecrets(cmd)
			if err != nil {
				return err
			}
			url, token, err := adminPort(cmd, cfg)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), admin.Link(url, token))
			}
			return err
		},
	}
	cmd.Flags().String("url", "", "`URL` of a gateway's admin port (default: $"+urlVariable+", else from admin.listen)")
	return cmd
}
