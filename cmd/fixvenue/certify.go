package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/book"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/certify"
)

func certifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "certify SESSION",
		Short: "List what a member's engine has been seen to do, and what it has yet to show",
		Long: `Read a session's messages in the journal, and list what its engine has shown, with the first evidence of each, and
how to show the rest. The exit status is 1 while anything is missing.`,
		Example: `  fixvenue certify BROKER1
  fixvenue certify BROKER1 --from "2 hours ago" --json`,
		Args: needs(1, "the session's CompID"),
	}
	addSource(cmd)
	times := addTimes(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return query(cmd, func(records audit.Records, args []string) error {
		span, err := times.span()
		if err != nil {
			return err
		}
		report, err := certify.Session(cmd.Context(), records, args[0], span)
		if err == nil && *asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else if err == nil {
			err = printChecks(sheet.New(cmd.OutOrStdout(), sheet.Table, span.Zone, "check", "result", "time", "evidence_or_next_step"), report)
		}
		if err == nil && report.Messages == 0 {
			err = account(cmd, records, audit.Scope{Span: span, Sessions: args}, 0, "message")
		}
		if err == nil && report.Missing > 0 {
			err = fmt.Errorf("%s has yet to show %d of %d", args[0], report.Missing, len(report.Checks))
		}
		return err
	})
}

func printChecks(w *sheet.Writer, report certify.Report) error {
	for _, check := range report.Checks {
		if w.Word(check.Name); check.Shown {
			w.Word("shown")
			w.Time(book.Time(check.Time.UnixNano()))
		} else {
			w.Word("MISSING")
			w.Skip(1)
		}
		w.String(cmp.Or(check.Evidence, check.ToDo))
		_ = w.End() // Flush reports a failure
	}
	return w.Flush()
}
