package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/operate"
)

func sessionsCommand() *cobra.Command {
	cmd := listing("/sessions", printSessions, "sessions", "List, add and control a running venue's sessions",
		"  fixvenue sessions\n  fixvenue sessions add BROKER4 --version FIX.4.4 --ask-password\n  fixvenue sessions disable BROKER4")
	cmd.AddCommand(
		listing("/sessions", printSessions, "list", "Show each session's state, gateway and sequence numbers", "  fixvenue sessions list --json"),
		addSessionCommand(),
		changeSessionCommand(),
		sessionPasswordCommand(),
		sessionVerb("disable", "Log a session out, and refuse its logons"),
		sessionVerb("enable", "Let a disabled session log on"),
		sessionVerb("logout", "Answer a session's requests in flight, and log it out"),
		sessionNumbersCommand(),
		sessionLimitsCommand(),
		onSession("remove", "Remove a session that was added here, and cancel its orders", func(cmd *cobra.Command, path string) error {
			return changeVenue(cmd, http.MethodDelete, path, struct{}{})
		}))
	return cmd
}

// onSession returns a command that changes one session. run gets the session's path in the API.
func onSession(verb, short string, run func(cmd *cobra.Command, path string) error) *cobra.Command {
	return changing(&cobra.Command{
		Use:               verb + " SESSION",
		Short:             short,
		Example:           "  fixvenue sessions " + verb + ` BROKER1 --reason "asked by their desk"`,
		Args:              oneName,
		ValidArgsFunction: completeSessions,
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd, pathOf("sessions", args[0])) },
	})
}

func sessionVerb(verb, short string) *cobra.Command {
	return onSession(verb, short, func(cmd *cobra.Command, path string) error {
		return changeVenue(cmd, http.MethodPost, path+"/"+verb, struct{}{})
	})
}

func sessionNumbersCommand() *cobra.Command {
	var in, out int64
	cmd := onSession("numbers", "Set the next sequence numbers of a session that is logged out", func(cmd *cobra.Command, path string) error {
		return changeVenue(cmd, http.MethodPost, path+"/numbers", operate.Numbers{NextIn: ifGiven(cmd, "in", &in), NextOut: ifGiven(cmd, "out", &out)})
	})
	cmd.Long = cmd.Short + ".\nOnce --out has been lowered, nothing that was sent before can be resent."
	cmd.Example = "  fixvenue sessions numbers BROKER1 --in 1 --out 1"
	cmd.Flags().Int64Var(&in, "in", 0, "the next `MsgSeqNum` from the member (default: unchanged)")
	cmd.Flags().Int64Var(&out, "out", 0, "the next `MsgSeqNum` to the member (default: unchanged)")
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flag(flag).Changed {
		return value
	}
	return nil
}

func printSessions(out io.Writer, sessions []operate.Session) {
	printRow(out, "SESSION", "FIRM", "ROLE", "VERSION", "STATE", "GATEWAY", "ADDRESS", "NEXT IN", "NEXT OUT", "NOTES")
	for _, s := range sessions {
		var notes []string
		note := func(applies bool, text string) {
			if applies {
				notes = append(notes, text)
			}
		}
		note(s.Killed, "killed")
		note(s.Breaker != "closed", "breaker "+s.Breaker)
		note(s.Source != "file", "added")
		note(len(s.Changed) > 0, "changed: "+strings.Join(s.Changed, ", "))
		note(s.Problem != "", "cannot log on: "+s.Problem)
		printRow(out, s.CompID, s.Firm, string(s.Role), s.Version, s.State, s.Gateway, s.Address, fmt.Sprint(s.NextIn), fmt.Sprint(s.NextOut), strings.Join(notes, "; "))
	}
}
