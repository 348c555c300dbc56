package main

import (
	"errors"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit"
	"fixvenue/internal/audit/sheet"
)

func init() { auditCommands = append(auditCommands, orderCommand) }

func orderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "order ID",
		Short: "Show the whole life of an order, by any of its ClOrdIDs or its OrderID",
		Long: `Show the whole life of an order across its replaces: each message, each event in the book, each fill and counterparty.
If several orders have had the ID, each gets its own trail. The flags say where to look for the ID; a trail is always whole.

Times: "gateway" is when a message was read from the socket. "sequencer" is the command's time in its shard's log, which
never runs backwards. "wire" is when a report was encoded; it left once the journal had it safe.`,
		Example: `  fixvenue audit order A-1001
  fixvenue audit order A-1001 --session BROKER1 --date 2027-01-04 --zone "New York"`,
		Args: needs(1, "a ClOrdID or an OrderID"),
	}
	whose, format := addScope(cmd), addFormat(cmd, rowFormats...)
	return query(cmd, func(records audit.Records, args []string) error {
		scope, err := whose.scope()
		if err != nil {
			return err
		}
		trails, err := records.Order(cmd.Context(), args[0], scope)
		if err != nil {
			return err
		}
		if len(trails) == 0 {
			return errors.Join(account(cmd, records, scope, 0, "order", "with the ClOrdID or OrderID "+args[0]), errors.New("there is no such order"))
		}
		if err := audit.WriteTrails(cmd.OutOrStdout(), format.Format, scope.Zone, trails); err != nil {
			return err
		}
		if len(trails) > 1 {
			remark(cmd, "%d orders or requests have had the ID %s. --session and --date narrow the choice.", len(trails), args[0])
		}
		for _, trail := range trails {
			if fill := trail.FirstFill(); fill != nil && format.Format == sheet.Table {
				remark(cmd, "For the book just before order %d first traded: fixvenue audit book %s --at %d%s",
					trail.OrderID, shellWord(string(fill.Symbol)), fill.Seq-1, sameRecords(cmd))
			}
		}
		return nil
	})
}

// sameRecords returns the flags that make another command read the same records in the same zone.
func sameRecords(cmd *cobra.Command) (flags string) {
	for _, name := range []string{"config", "data-dir", "archive", "zone"} {
		if flag := cmd.Flag(name); flag.Changed {
			flags += " --" + name + " " + shellWord(flag.Value.String())
		}
	}
	return flags
}
