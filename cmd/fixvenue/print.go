package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/operate"
)

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable aligns text at its tabs.
func printTable(out io.Writer, text string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(table, text) // Flush reports a failure
	return table.Flush()
}

// printResult prints a command's result as JSON if --json asks for that, and otherwise as a table.
func printResult[T any](cmd *cobra.Command, result T, table func(io.Writer, T)) error {
	if wantsJSON(cmd) {
		return printJSON(cmd.OutOrStdout(), result)
	}
	var text strings.Builder
	table(&text, result)
	return printTable(cmd.OutOrStdout(), text.String())
}

// printRow writes a table's row, with a dash for each empty cell.
func printRow(out io.Writer, cells ...string) {
	for i := range cells {
		cells[i] = sheet.Safe(cmp.Or(cells[i], "-"))
	}
	_, _ = fmt.Fprintln(out, strings.Join(cells, "\t"))
}

func printDone(cmd *cobra.Command, done operate.Done) error {
	return printResult(cmd, done, func(out io.Writer, done operate.Done) {
		if done.Steps == nil {
			printRow(out, done.Message)
		}
		for _, step := range done.Steps {
			printRow(out, step)
		}
	})
}

// show prints what the API has at a path.
func show[T any](cmd *cobra.Command, path string, table func(io.Writer, T)) error {
	result, err := fetch[T](cmd, path)
	if err != nil {
		return err
	}
	return printResult(cmd, result, table)
}

// listing returns a command that does nothing but show.
func listing[T any](path string, table func(io.Writer, T), use, short, example string) *cobra.Command {
	return viewing(&cobra.Command{
		Use: use, Short: short, Example: example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd, path, table) },
	})
}
