package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit"
	"fixvenue/internal/audit/sheet"
)

func init() { auditCommands = append(auditCommands, exportCommand) }

var exports = map[string]struct {
	noun  string
	write func(audit.Records, context.Context, io.Writer, sheet.Format, audit.Export) (int, error)
}{
	"orders": {"order record", audit.Records.WriteOrders},
	"trades": {"trade", audit.Records.WriteTrades},
	"ratios": {"daily ratio", audit.Records.WriteRatios},
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export orders|trades|ratios",
		Short: "Write order records, trades or order-to-trade ratios for a regulator",
		Long: `orders  A row for each event of each order, refusals included, with the fields of MiFID II RTS 24 that the venue knows.
        It does not know LEIs, ISINs, MICs or currencies, or who is behind a short code. No certification is claimed.
trades  A row for each trade, with both sides, and whether it was busted.
ratios  Each day's order-to-trade ratios by member and instrument, by count and by volume. Cancels on disconnect and
        by the kill switch are left out.`,
		Example: `  fixvenue audit export orders --firm ACME --date 2027-01-04 > orders.csv
  fixvenue audit export trades --symbol AAPL --date yesterday --zone "New York" > trades.csv
  fixvenue audit export ratios --from 2027-01-01 --format table`,
		Args: needs(1, "orders, trades or ratios"),
	}
	whose, format := addScope(cmd), addFormat(cmd, sheet.CSV, sheet.JSONL, sheet.Table)
	symbols := cmd.Flags().StringArray("symbol", nil, "only this `symbol`")
	return query(cmd, func(records audit.Records, args []string) error {
		export, known := exports[args[0]]
		if !known {
			return fmt.Errorf("%q cannot be exported; write orders, trades or ratios", args[0])
		}
		scope, err := whose.scope()
		if err != nil {
			return err
		}
		rows, err := export.write(records, cmd.Context(), cmd.OutOrStdout(), format.Format, audit.Export{Scope: scope, Symbols: *symbols})
		if err != nil {
			return err
		}
		var conditions []string
		if len(*symbols) > 0 {
			conditions = append(conditions, "in "+strings.Join(*symbols, " or "))
		}
		return account(cmd, records, scope, rows, export.noun, conditions...)
	})
}
