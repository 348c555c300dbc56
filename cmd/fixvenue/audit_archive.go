package main

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/audit/store"
)

func init() { auditCommands = append(auditCommands, auditArchiveCommand, auditKeygenCommand) }

func auditArchiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "archive",
		Short: "Seal the days that have ended into signed, compressed files",
		Long: `Seal each UTC day that has ended, and is not sealed yet, into one signed file that is never changed again.
The files go to --archive, or else to archive in data_dir. Nothing is deleted, and the venue may be running.`,
		Example: `  fixvenue audit keygen archive.key    # once
  fixvenue audit archive --key archive.key`,
	}
	keyFile := cmd.Flags().String("key", "", "`file` with the signing key")
	today := cmd.Flags().Bool("today", false, "seal today too, as far as it has got; the rest goes into another file")
	return withSource(cmd, func(source store.Source) error {
		if *keyFile == "" {
			return errors.New("name the signing key with --key FILE; fixvenue audit keygen FILE makes one")
		}
		key, err := archive.ReadKey(*keyFile)
		if err != nil {
			return err
		}
		out, sealed := cmd.OutOrStdout(), 0
		err = retain.Seal(cmd.Context(), source, retain.Sealing{Key: key, Now: time.Now(), Today: *today, Sealed: func(f *archive.File) {
			sealed++
			_, _ = fmt.Fprintf(out, "Sealed %s: %s, %s of text in %s\n", f.Path, countOf(int(f.Messages), "message"), megabytes(f.Text), megabytes(f.Bytes))
		}})
		switch {
		case err != nil || sealed > 0:
		case *today:
			_, err = fmt.Fprintln(out, "Everything is sealed already.")
		default:
			_, err = fmt.Fprintln(out, "No day has ended that is not sealed. To seal today so far, add --today.")
		}
		return err
	})
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.2f MB", float64(bytes)/1e6) }

func auditKeygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "keygen FILE",
		Short:   "Make a key to sign archives with",
		Example: `  fixvenue audit keygen archive.key`,
		Args:    needs(1, "the file for the key"),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := archive.CreateKey(args[0])
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%w; a key is never overwritten, so choose another name", err)
			}
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s signs archives: keep it secret.\n%[1]s%s checks them: give it to whoever audits.\n", args[0], archive.PublicSuffix)
			}
			return err
		},
	}
}
