// Command fixvenue runs a FIX trading venue, and the tools that go with it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"fixvenue/config"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, describeFailure(err))
		os.Exit(1)
	}
}

// describeFailure starts each mistake in a file at the margin, where an editor looks for file:line.
func describeFailure(err error) string {
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return fmt.Sprintf("%v\nfixvenue: %s in %s", mistakes, countOf(len(mistakes), "mistake"), mistakes[0].File)
	}
	return "fixvenue: " + err.Error()
}

// subcommands are added by their own files.
var subcommands []func() *cobra.Command

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fixvenue",
		Short: "A FIX trading venue that loses nothing",
		Example: `  fixvenue up                               # the demo venue, on loopback
  fixvenue client buy 100 AAPL @ 10.5       # from a second terminal
  fixvenue init && fixvenue config check    # a venue of your own`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("config", "", "configuration `file` (default: ./fixvenue.yaml if there is one, else the demo venue)")
	root.AddCommand(
		upCommand(),
		gatewayCommand(),
		engineCommand(),
		statusCommand(),
		rotateCommand(),
		drillCommand(),
		clusterCommand(),
		etcdMemberCommand(),
		limitsCommand(),
		initCommand(),
		configCommand(),
		passwdCommand(),
		clientCommand(),
	)
	for _, subcommand := range subcommands {
		root.AddCommand(subcommand())
	}
	return root
}
