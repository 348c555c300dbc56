package main

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/book"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/when"
	"fixvenue/spec/fix"
)

func init() { auditCommands = append(auditCommands, auditBookCommand) }

func auditBookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "book SYMBOL",
		Short: "Show an instrument's book as it stood",
		Long: `Show an instrument's book after every command up to a time, or just after the command with a sequence number.
Orders are in the order in which they would trade, with their owners and hidden quantity; then come the waiting stops.`,
		Example: `  fixvenue audit book AAPL --at "2027-01-04 14:02:07.5 New York"
  fixvenue audit book AAPL --at 48213 --levels --depth 5`,
		Args: needs(1, "a symbol"),
	}
	var zone string
	addZone(cmd, &zone)
	format := addFormat(cmd, rowFormats...)
	at := cmd.Flags().String("at", "now", "a `time`, or a sequence number from \"audit order\"")
	depth := cmd.Flags().Uint16("depth", 0, "only this `many` prices on each side")
	levels := cmd.Flags().Bool("levels", false, "what the market could see: a row for each price")
	return query(cmd, func(records audit.Records, args []string) error {
		point, span, err := parsePoint(*at, zone)
		if err != nil {
			return err
		}
		stood, err := records.Book(cmd.Context(), args[0], point)
		if err != nil {
			return err
		}
		if stood.Final && point.Time > stood.Last.Time {
			remark(cmd, "The records have nothing later than this.")
		}
		remark(cmd, "%s after command %d of shard %d, at %s. Trading was %s.",
			stood.Symbol, stood.Last.Seq, stood.Shard, span.Format(stood.Last.Time), fix.States[stood.State].Name)
		write := stood.WriteOrders
		if *levels {
			write = stood.WriteLevels
		}
		rows, err := write(cmd.OutOrStdout(), format.Format, int(*depth))
		if rows == 0 {
			remark(cmd, "The book was empty.")
		}
		return err
	})
}

func parsePoint(text, zone string) (audit.Point, when.Span, error) {
	seq, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		span, err := when.Moment(cmp.Or(text, "?"), zone, time.Now())
		return audit.Point{Time: span.From}, span, err
	}
	if seq == 0 {
		return audit.Point{}, when.Span{}, errors.New("sequence numbers start at 1")
	}
	span, err := when.Words{Zone: zone}.Span(time.Now())
	return audit.Point{Seq: book.SeqNum(seq)}, span, err
}
