package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/when"
)

// formatFlag is --format.
type formatFlag struct {
	sheet.Format
	choices []sheet.Format
}

var rowFormats = []sheet.Format{sheet.Table, sheet.CSV, sheet.JSONL}

// addFormat adds --format, whose default is the first choice.
func addFormat(cmd *cobra.Command, choices ...sheet.Format) *formatFlag {
	f := &formatFlag{choices[0], choices}
	cmd.Flags().Var(f, "format", f.list())
	return f
}

func (f *formatFlag) list() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(f.choices), "[]"), " ", ", ")
}

func (f *formatFlag) String() string { return string(f.Format) }

func (f *formatFlag) Type() string { return "name" }

func (f *formatFlag) Set(text string) error {
	if f.Format = sheet.Format(strings.ToLower(text)); !slices.Contains(f.choices, f.Format) {
		return fmt.Errorf("write one of %s", f.list())
	}
	return nil
}

// timeFlags are --from, --to, --date and --zone.
type timeFlags struct{ when.Words }

func addTimes(cmd *cobra.Command) *timeFlags {
	t := &timeFlags{}
	cmd.Flags().StringVar(&t.From, "from", "", "start at this `time`, such as \"2027-01-04 14:00\", \"2pm ET\" or \"10 minutes ago\"")
	cmd.Flags().StringVar(&t.To, "to", "", "end just before this `time`, or with the whole of this day")
	cmd.Flags().StringVar(&t.Date, "date", "", "the whole of this `day`, or the day of --from and --to")
	addZone(cmd, &t.Zone)
	return t
}

func addZone(cmd *cobra.Command, zone *string) {
	cmd.Flags().StringVar(zone, "zone", "", "time `zone` to read and show times in, such as \"New York\", Europe/London, ET or -05:00 (default UTC)")
}

func (t *timeFlags) span() (when.Span, error) { return t.Span(time.Now()) }

func addMessageFilter(cmd *cobra.Command) *message.Words {
	w, flags := &message.Words{}, cmd.Flags()
	flags.StringSliceVar(&w.Types, "type", nil, "message `types`: D, NewOrderSingle, Logon, order, cancel, replace, report…")
	flags.StringArrayVar(&w.Symbols, "symbol", nil, "messages that carry this `symbol`")
	flags.StringArrayVar(&w.ClOrdIDs, "clordid", nil, "messages with this `ID` as ClOrdID or OrigClOrdID")
	flags.StringArrayVar(&w.Tags, "tag", nil, "messages with this `field=value`, such as 54=1 or Side=Buy")
	flags.StringVar(&w.Text, "text", "", "messages that have this `text` anywhere")
	return w
}

// needs is cobra.ExactArgs, with an error that says what is wanted.
func needs(count int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == count {
			return nil
		}
		example, _, _ := strings.Cut(cmd.Example, "\n")
		if len(args) > count {
			return fmt.Errorf("%q is unexpected; put quotes round a value that has spaces, as in:\n%s", args[count], example)
		}
		return fmt.Errorf("name %s, as in:\n%s", what, example)
	}
}

func isTerminal(w io.Writer) bool {
	if shared, ok := w.(besideProgress); ok {
		w = shared.out
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// remark tells the person something that is no part of the result.
func remark(cmd *cobra.Command, format string, values ...any) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), sheet.Safe(fmt.Sprintf(format, values...)))
}

// quietly takes a reader that has gone, as `head` does, for one that has all it wants.
func quietly(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
