package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit"
	"fixvenue/internal/audit/memberlog"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/when"
)

func init() { auditCommands = append(auditCommands, compareCommand) }

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FILE --session COMPID",
		Short: "Show where a member's own FIX log and the journal differ",
		Long: `Show the messages that only a member's log has, that only the journal has, or that differ between them.
The log is read as "decode" reads it, and may be in any order. The comparison runs from its first SendingTime to its
last, unless the flags give other times. The exit status is 1 if anything differs or is damaged.`,
		Example: `  fixvenue audit compare member.log --session BROKER1
  fixvenue audit compare member.log --session BROKER1 --date 2027-01-04`,
		Args: needs(1, "the member's log file"),
	}
	times, format := addTimes(cmd), addFormat(cmd, rowFormats...)
	session := cmd.Flags().String("session", "", "the member's `CompID`")
	return query(cmd, func(records audit.Records, args []string) error {
		span, err := times.span()
		if err != nil {
			return err
		} else if *session == "" {
			return errors.New("say whose log it is, as in --session BROKER1")
		}
		log, err := openMemberLog(cmd, args[0])
		if err != nil {
			return err
		}
		defer log.close()
		comparison := memberlog.Comparison{Log: log, Session: *session, Span: span, Problem: log.report}
		comparison.Journal = func(span when.Span, each func(*message.Message) error) error {
			_, err := records.Messages(cmd.Context(), audit.Search{Scope: audit.Scope{Span: span, Sessions: []string{*session}}}, each)
			return err
		}
		outcome, err := comparison.Run(cmd.Context())
		if err != nil {
			return err
		}
		w := sheet.New(cmd.OutOrStdout(), format.Format, span.Zone, memberlog.Columns...)
		for _, difference := range outcome.Differences {
			_ = difference.Write(w) // Flush reports a failure
		}
		return cmp.Or(quietly(w.Flush()), sumUp(cmd, *session, outcome), log.verdict())
	})
}

func sumUp(cmd *cobra.Command, session string, outcome memberlog.Outcome) error {
	remark(cmd, "Compared session %s %s, by SendingTime. Both have %s the same.", session, outcome.Span, countOf(outcome.Agreed, "message"))
	if outcome.Only != "" {
		remark(cmd, "The file has only messages going %s, so the other direction was not compared.", outcome.Only)
	}
	if outcome.Others > 0 {
		remark(cmd, "Left out: %s of other sessions or other times in the file.", countOf(outcome.Others, "message"))
	}
	if outcome.Unlisted > 0 {
		remark(cmd, "There are too many differences to list: %d more messages have no equal on the other side. Compare a shorter time.", outcome.Unlisted)
	}
	if len(outcome.Differences) > 0 {
		return fmt.Errorf("the file and the journal have %s", countOf(len(outcome.Differences), "difference"))
	}
	return nil
}
