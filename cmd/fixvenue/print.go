package main

import (
	"encoding/json"
	"io"
	"text/tabwriter"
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
