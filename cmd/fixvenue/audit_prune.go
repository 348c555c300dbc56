package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
)

func init() { auditCommands = append(auditCommands, auditPruneCommand) }

func auditPruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Free the live log of what is archived and no longer needed",
		Long: `Say what the live log can do without, and what holds the rest back. With --delete, delete it.
The archive's copy is first compared with the live log, byte for byte. The venue may be running.`,
		Example: `  fixvenue audit prune --public-key archive.key.pub             # deletes nothing
  fixvenue audit prune --public-key archive.key.pub --delete`,
	}
	keys := addPublicKeys(cmd)
	remove := cmd.Flags().Bool("delete", false, "delete, and do not only say what would go")
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	return withSource(cmd, func(source store.Source) error {
		trusted, err := keys()
		if err != nil {
			return err
		}
		if len(trusted) == 0 {
			return errors.New("name the key that the archive must be signed with: add --public-key FILE")
		}
		pruning, err := retain.Prune(cmd.Context(), source, trusted, *remove)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), pruning)
		}
		return printTable(cmd.OutOrStdout(), describePruning(pruning))
	})
}

func describePruning(p *retain.Pruning) string {
	var (
		text    strings.Builder
		records int64
	)
	text.WriteString("STREAM\tRECORDS FREED\tKEPT FROM\tBECAUSE\n")
	for _, c := range p.Streams {
		from := fmt.Sprint("offset ", c.First)
		if records += c.Records; !c.Since.IsZero() {
			from = c.Since.Format(time.DateTime + " MST")
		}
		fmt.Fprintf(&text, "%s\t%d\t%s\t%s\n", c.Stream, c.Records, from, sheet.Safe(c.HeldBy))
	}
	amount := countOf(int(records), "record")
	if p.Bytes > 0 {
		amount += ", " + megabytes(p.Bytes)
	}
	switch {
	case records == 0 && p.Bytes == 0:
		text.WriteString("\nNothing can be freed yet.\n")
	case p.Deleted:
		fmt.Fprintf(&text, "\nDeleted %s.\n", amount)
	default:
		fmt.Fprintf(&text, "\nNothing was deleted. Add --delete to free %s.\n", amount)
	}
	return text.String()
}
