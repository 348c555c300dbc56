package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/venue"
)

func gatewayCommand() *cobra.Command {
	var (
		node   nodeFlags
		listen string
	)
	cmd := &cobra.Command{
		Use:   "gateway",
		Short: "Run one FIX gateway of a cluster",
		Long: `Run a gateway on Kafka and etcd. Any gateway can serve any session, and keeps nothing on its own disk.

SIGTERM stops taking orders, answers those in flight, logs the members out and releases their sessions.`,
		Example: "  fixvenue gateway --config venue.yaml\n  fixvenue gateway --config venue.yaml --node gw2 --listen 127.0.0.1:9880 --admin 127.0.0.1:9881",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			if listen != "" {
				// A file that listens on loopback has not been held to the rules for credentials.
				if config.IsLoopback(cfg.FIX.Listen) && !config.IsLoopback(listen) {
					return fmt.Errorf("--listen %s is open to the network, but fix.listen is on loopback; put such an address in the file, so that its sessions' credentials are checked", listen)
				}
				cfg.FIX.Listen = listen
			}
			return node.run(cmd, &venue.Venue{Part: venue.Gateway}, cfg)
		},
	}
	node.addTo(cmd)
	cmd.Flags().StringVar(&listen, "listen", "", "`address` of the FIX port, in place of fix.listen")
	return cmd
}
