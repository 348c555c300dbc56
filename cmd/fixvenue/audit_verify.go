package main

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

func init() { auditCommands = append(auditCommands, auditVerifyCommand) }

// bookGCPercent keeps a replayed book from taking twice its size. It has no pointers, so collecting often is cheap.
const bookGCPercent = 40

func auditVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Prove that nothing in the record has been changed, lost, added or moved",
		Long: `Check the journal's hash chain, the archive's signatures, and any digests that were kept elsewhere.
Then replay each book, and check that requests, commands, events and reports agree. Any fault gives exit status 1.`,
		Example: `  fixvenue audit verify
  fixvenue audit verify --digests /mnt/compliance/digests.txt --public-key archive.key.pub
  fixvenue audit verify --archive /mnt/worm/venue --public-key archive.key.pub`,
	}
	var opts verify.Options
	flags, keys := cmd.Flags(), addPublicKeys(cmd)
	digests := flags.StringArray("digest", nil, "a `line` that audit digest printed earlier")
	files := flags.StringArray("digests", nil, "a `file` of such lines")
	flags.BoolVar(&opts.ChainOnly, "chain-only", false, "leave out the replay and the reconciliation")
	flags.BoolVar(&opts.Partial, "partial", false, "check the chain of what is at hand, even if older records have been pruned")
	asJSON := flags.Bool("json", false, "print the result as JSON")
	return withSource(cmd, func(source store.Source) (err error) {
		if opts.Digests, err = readDigests(*digests, *files); err != nil {
			return err
		}
		if opts.Keys, err = keys(); err != nil {
			return err
		}
		defer debug.SetGCPercent(debug.SetGCPercent(bookGCPercent))
		result, err := verify.Source(cmd.Context(), source, opts)
		if err != nil {
			return fmt.Errorf("the record could not be checked: %w", err)
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), result)
		} else {
			_, err = io.WriteString(cmd.OutOrStdout(), describeVerdict(result, opts))
		}
		if len(result.Faults) > 0 {
			return errors.New("the record is not whole")
		}
		return err
	})
}

func addPublicKeys(cmd *cobra.Command) func() ([]ed25519.PublicKey, error) {
	paths := cmd.Flags().StringArray("public-key", nil, "`file` with a key that is trusted to sign the archive; give each that has been used")
	return func() (keys []ed25519.PublicKey, _ error) {
		for _, path := range *paths {
			key, err := archive.ReadPublicKey(path)
			if err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
		return keys, nil
	}
}

func describeVerdict(r *verify.Result, opts verify.Options) string {
	var text strings.Builder
	line := func(format string, values ...any) {
		text.WriteString(sheet.Safe(fmt.Sprintf(format, values...)) + "\n")
	}
	for _, fault := range r.Faults {
		line("FAULT %v", fault)
	}
	if len(r.Faults) > 0 {
		return text.String()
	}
	line("No fault was found.")
	if r.Files > 0 {
		line("Archive:    %s, intact and signed with a trusted key", countOf(r.Files, "file"))
	} else if len(opts.Keys) > 0 {
		line("Archive:    none was found, so no signature was checked; give its folder with --archive")
	}
	if !r.Live {
		line("Left out:   the live log, and so all that came after the archive's last file")
	}
	line("Chain:      %s in %s", countOf(int(r.Messages), "message"), countOf(int(r.Head.Seen-r.Skipped), "record"))
	if r.Skipped > 0 {
		line("Left out:   the first %s, which the history at hand does not have", countOf(int(r.Skipped), "record"))
	}
	if r.Reconciled {
		line("Reconciled: %d requests, %d commands, %d events and %d reports", r.Requests, r.Commands, r.Events, r.Reports)
	} else {
		line("Left out:   the replay and the reconciliation")
	}
	if r.Unanswered+r.Unsent > 0 {
		line("Waiting:    %s for members who are away or still reading; %s", countOf(int(r.Unsent), "report"), countOf(int(r.Unanswered), "unanswered request"))
	}
	if digests := len(opts.Digests); digests > 0 {
		line("Digests:    %d given, and all match", digests)
	} else {
		line("Digests:    none given, so a journal that was cut short, or rewritten with a new chain, would not show")
	}
	line("Digest now: %s", r.Head)
	return text.String()
}
