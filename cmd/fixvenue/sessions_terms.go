package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/operate"
)

var sessionFlags = keyFlags{
	{"version", "version", "its `dialect`", []string{"FIX.4.2", "FIX.4.4", "FIX.5.0SP2"}},
	{"firm", "firm", "its `firm` (default: its CompID)", nil},
	{"role", "role", "its `role`", []string{string(config.Trading), string(config.DropCopy), string(config.MarketData)}},
	{"password-hash", "password_hash", "a `hash` from fixvenue passwd", nil},
	{"certificate-name", "certificate_name", "the common `name` that its client certificate must have", nil},
	{"timestamps", "timestamps", "the `precision` of timestamps sent to it", []string{"seconds", "millis", "micros", "nanos"}},
	{"disconnect-grace", "disconnect_grace", "the `duration` that cancel on disconnect waits for the next logon", nil},
	{"self-trade", "self_trade", "the `rule` for orders that would trade within its firm", []string{"allow", "cancel_newest", "cancel_oldest", "cancel_both"}},
	{"max-open-orders", "max_open_orders", "the most open `orders` that it may have in each shard", nil},
}

var throttleFlags = keyFlags{
	{name: "orders", key: "throttle.orders.rate", usage: "the `rate` of new orders and replaces, a second"},
	{name: "cancels", key: "throttle.cancels.rate", usage: "the `rate` of cancels"},
	{name: "queries", key: "throttle.queries.rate", usage: "the `rate` of queries"},
	{name: "in-flight", key: "throttle.in_flight", usage: "how many `requests` may be unanswered"},
}

// addSessionFlags returns what reads the flags that it adds.
func addSessionFlags(cmd *cobra.Command, flags keyFlags) func() (operate.SessionChange, error) {
	flags.addTo(cmd)
	allow := cmd.Flags().StringSlice("allow", nil, "the `addresses` and networks that it may log on from")
	cancels := cmd.Flags().Bool("cancel-on-disconnect", false, "cancel its open orders when its connection ends")
	ask := cmd.Flags().Bool("ask-password", false, "ask for a password, or read it from standard input")
	cmd.MarkFlagsMutuallyExclusive("ask-password", "password-hash")
	return func() (operate.SessionChange, error) {
		terms := flags.given(cmd, "")
		if cmd.Flag("cancel-on-disconnect").Changed {
			terms["cancel_on_disconnect"] = config.JSON(*cancels)
		}
		if len(*allow) > 0 {
			terms["allow"] = config.JSON(*allow)
		} else if cmd.Flag("allow").Changed {
			terms["allow"] = config.JSON("")
		}
		// Were it the password itself, the venue would refuse it, but only after it had passed through etcd.
		if hash := strings.TrimSpace(flagText(cmd, "password-hash")); hash != "" && !config.IsHash(hash) {
			return operate.SessionChange{}, errors.New("--password-hash is not a bcrypt hash; give what `fixvenue passwd` prints, in single quotes, or use --ask-password")
		}
		if *ask {
			return withNewPassword(cmd, terms)
		}
		return operate.SessionChange{Terms: terms}, nil
	}
}

// withNewPassword hashes here, so that the password never leaves this process.
func withNewPassword(cmd *cobra.Command, terms config.Keys) (operate.SessionChange, error) {
	hash, err := readNewHash(cmd)
	terms["password_hash"] = config.JSON(hash)
	return operate.SessionChange{Terms: terms}, err
}

func addSessionCommand() *cobra.Command {
	cmd := changing(&cobra.Command{
		Use:   "add SESSION",
		Short: "Add a session, which can log on at once",
		Long: `Add a session to every gateway. It is checked as one in the file is, and kept in the journal, so it needs no
place in the file. Of a password, only the hash leaves this command.`,
		Example: `  fixvenue sessions add BROKER4 --version FIX.4.4 --firm ACME --ask-password
  fixvenue sessions add ACME-COPY --version FIX.4.4 --firm ACME --role drop_copy --certificate-name copy.acme.example`,
		Args:              oneName,
		ValidArgsFunction: cobra.NoFileCompletions,
	})
	read := addSessionFlags(cmd, slices.Concat(sessionFlags, throttleFlags))
	_ = cmd.MarkFlagRequired("version") // it fails only for a flag that there is not
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		change, err := read()
		if err != nil {
			return err
		}
		change.Terms["comp_id"] = config.JSON(args[0])
		return changeVenue(cmd, http.MethodPost, "/sessions", change)
	}
	return cmd
}

func changeSessionCommand() *cobra.Command {
	var (
		read   func() (operate.SessionChange, error)
		resets []string
	)
	cmd := onSession("change", "Change a session's terms", func(cmd *cobra.Command, path string) error {
		change, err := read()
		if err != nil {
			return err
		}
		for _, key := range resets {
			if key = strings.ReplaceAll(key, "-", "_"); change.Terms[key] != nil {
				return fmt.Errorf("%s is both set and reset; keep one of them", key)
			}
			change.Terms[key] = []byte("null")
		}
		return changeVenue(cmd, http.MethodPatch, path, change)
	})
	cmd.Long = `Change the terms that are given, and keep the rest. "" removes one. The member is logged out, unless only its
password changes. A change stands in place of the file's value, across restarts, until --reset takes it back.`
	cmd.Example = `  fixvenue sessions change BROKER1 --cancel-on-disconnect --disconnect-grace 5s
  fixvenue sessions change BROKER1 --allow 192.0.2.7,198.51.100.0/24
  fixvenue sessions change BROKER1 --reset allow,password_hash`
	read = addSessionFlags(cmd, sessionFlags)
	cmd.Flags().StringSliceVar(&resets, "reset", nil, "`keys` whose earlier changes to take back")
	completeFlag(cmd, "reset", cobra.FixedCompletions(config.SessionKeys, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func sessionPasswordCommand() *cobra.Command {
	cmd := onSession("passwd", "Change a session's password, from its next logon on", func(cmd *cobra.Command, path string) error {
		change, err := withNewPassword(cmd, config.Keys{})
		if err != nil {
			return err
		}
		return changeVenue(cmd, http.MethodPatch, path, change)
	})
	cmd.Aliases = []string{"password"}
	cmd.Long = cmd.Short + ".\nOn a terminal it asks twice, without echo. Otherwise it reads one line of standard input."
	cmd.Example = "  fixvenue sessions passwd BROKER1\n  fixvenue sessions passwd BROKER1 < broker1.secret && fixvenue sessions logout BROKER1"
	return cmd
}
