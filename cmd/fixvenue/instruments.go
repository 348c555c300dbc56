package main

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/operate"
)

var instrumentFlags = keyFlags{
	{name: "tick", key: "tick", usage: "the `step` of prices"},
	{name: "lot", key: "lot", usage: "the `step` of quantities"},
	{name: "collar", key: "collar", usage: "how far from the last price an order may trade, as a `percentage`"},
	{name: "reference-price", key: "reference_price", usage: "the `price` that stands for the last until there is a trade"},
	{name: "max-quantity", key: "max_quantity", usage: "an order's largest `quantity`"},
	{name: "max-value", key: "max_value", usage: "an order's largest `value`"},
	{name: "halt-move", key: "auto_halt.move", usage: "the price move that halts it, as a `percentage`"},
	{name: "halt-within", key: "auto_halt.within", usage: "the `duration` over which the move is measured (default 5m)"},
	{name: "halt-for", key: "auto_halt.for", usage: "the `duration` of that halt (default: until resumed)"},
}

func instrumentsCommand() *cobra.Command {
	cmd := listing("/instruments", printInstruments, "instruments", "List, add and change a running venue's instruments", "  fixvenue instruments\n  fixvenue instruments add NVDA --tick 0.01 --lot 1")
	cmd.AddCommand(
		listing("/instruments", printInstruments, "list", "Show each instrument's state and terms", "  fixvenue instruments list --json"),
		addInstrumentCommand(),
		changeInstrumentCommand(),
		viewing(&cobra.Command{
			Use:               "book SYMBOL",
			Short:             "Show an instrument's best levels and latest trades",
			Example:           "  fixvenue instruments book AAPL",
			Args:              oneName,
			ValidArgsFunction: completeSymbols,
			RunE: func(cmd *cobra.Command, args []string) error {
				return show(cmd, pathOf("instruments", args[0], "book"), printBook)
			},
		}))
	return cmd
}

func addInstrumentCommand() *cobra.Command {
	flags := append(keyFlags{{name: "shard", key: "shard", usage: "its `shard` (default 0)"}}, instrumentFlags...)
	cmd := changing(&cobra.Command{
		Use:               "add SYMBOL",
		Short:             "Open an instrument for trading",
		Example:           "  fixvenue instruments add NVDA --tick 0.01 --lot 1\n  fixvenue instruments add ETH-USD --tick 0.1 --lot 0.001 --collar 5% --halt-move 10% --halt-for 5m",
		Args:              oneName,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			terms := flags.given(cmd, "")
			terms["symbol"] = config.JSON(args[0])
			return changeVenue(cmd, http.MethodPost, "/instruments", admin.Terms{Terms: terms})
		},
	})
	flags.addTo(cmd)
	_, _ = cmd.MarkFlagRequired("tick"), cmd.MarkFlagRequired("lot") // they fail only for a flag that there is not
	return cmd
}

func changeInstrumentCommand() *cobra.Command {
	cmd := changing(&cobra.Command{
		Use:               "change SYMBOL",
		Short:             "Change an instrument's tick, lot or limits",
		Long:              `Change the terms that are given, and keep the rest. "" removes a limit.`,
		Example:           "  fixvenue instruments change AAPL --collar 5% --max-quantity 100000\n  fixvenue instruments change AAPL --collar \"\"",
		Args:              oneName,
		ValidArgsFunction: completeSymbols,
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeVenue(cmd, http.MethodPatch, pathOf("instruments", args[0]), admin.Terms{Terms: instrumentFlags.given(cmd, "")})
		},
	})
	instrumentFlags.addTo(cmd)
	return cmd
}

func printInstruments(out io.Writer, instruments []operate.Instrument) {
	printRow(out, "SYMBOL", "STATE", "SHARD", "TICK", "LOT", "COLLAR", "REFERENCE", "MAX QUANTITY", "MAX VALUE", "AUTO HALT")
	for _, in := range instruments {
		halt := in.AutoHalt.Move
		if halt != "" {
			halt += " within " + in.AutoHalt.Within
		}
		if in.AutoHalt.For != "" {
			halt += ", for " + in.AutoHalt.For
		}
		printRow(out, in.Symbol, string(in.State), fmt.Sprint(in.Shard), in.Tick, in.Lot, in.Collar, in.ReferencePrice, in.MaxQuantity, in.MaxValue, halt)
	}
}

func printBook(out io.Writer, book operate.Book) {
	printRow(out, "SIDE", "PRICE", "QUANTITY", "ORDERS")
	for i := range book.Asks {
		l := book.Asks[len(book.Asks)-1-i]
		printRow(out, "ask", l.Price, l.Quantity, fmt.Sprint(l.Orders))
	}
	for _, l := range book.Bids {
		printRow(out, "bid", l.Price, l.Quantity, fmt.Sprint(l.Orders))
	}
	printRow(out)
	printRow(out, "TRADE ID", "TIME", "PRICE", "QUANTITY", "TAKER", "BUSTED")
	for _, t := range book.Trades {
		printRow(out, t.ID, t.Time.Format(time.RFC3339), t.Price, t.Quantity, t.Side, map[bool]string{true: "yes"}[t.Busted])
	}
}
