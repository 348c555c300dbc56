package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/venue"
)

// nodeFlags are what differs between the processes of a cluster, which can therefore all share one file.
type nodeFlags struct {
	name, admin string
	logs        logFlags
}

func (f *nodeFlags) addTo(cmd *cobra.Command) {
	f.logs.addTo(cmd)
	cmd.Flags().StringVar(&f.name, "node", "", "this process's `name` in status and rotate (default: host and process ID)")
	cmd.Flags().StringVar(&f.admin, "admin", "", "`address` of the admin port, in place of admin.listen")
}

// run runs a process that logs when it is ready.
func (f *nodeFlags) run(cmd *cobra.Command, v *venue.Venue, cfg *config.Venue) error {
	cfg.Admin.Listen = cmp.Or(f.admin, cfg.Admin.Listen)
	v.Config, v.Name, v.Logger = cfg, f.name, f.logs.logger(cmd)
	v.Ready = func(fixAddress, adminAddress string) {
		logger := v.Logger.With("node", v.Name, "admin", adminAddress)
		if fixAddress != "" {
			logger = logger.With("fix", fixAddress)
		}
		logger.Info("ready")
	}
	return v.Run(cmd.Context())
}
