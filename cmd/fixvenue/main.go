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
	"fixvenue/internal/operate"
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
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Setting up and running:", initCommand(), configCommand(), passwdCommand(), upCommand(), gatewayCommand(), engineCommand(), backupCommand())
	group("Operating:",
		consoleCommand(), statusCommand(), rotateCommand(), sessionsCommand(), instrumentsCommand(), limitsCommand(), bustCommand(),
		stateCommand("halt", "Halt an instrument, or the whole venue", operate.Halted),
		stateCommand("cancel-only", "Let an instrument, or the whole venue, take only cancels", operate.CancelOnly),
		stateCommand("resume", "Resume trading in an instrument, or on the whole venue", operate.Open),
		killCommand("kill", "Cancel a session's or a firm's orders, and refuse its new ones"),
		killCommand("release", "Release a session's or a firm's kill switch"))
	group("Members and compliance:", clientCommand(), specCommand(), certifyCommand(), auditCommand())
	group("Trying and proving:", clusterCommand(), drillCommand(), benchCommand())
	root.AddCommand(versionCommand(), etcdMemberCommand())
	return root
}
