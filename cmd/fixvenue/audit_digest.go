package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

func init() { auditCommands = append(auditCommands, auditDigestCommand) }

func auditDigestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Print a line that stands for the whole journal so far",
		Long: `Print a line that stands for the whole journal so far. Keep it where those who run the venue cannot change it.
audit verify can then show that the journal has been neither cut short nor rewritten since.`,
		Example: `  fixvenue audit digest >> /mnt/compliance/digests.txt`,
	}
	return withStore(cmd, func(s *store.Store) error {
		head, err := verify.Head(cmd.Context(), s)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), head)
		}
		return err
	})
}

func readDigests(lines, files []string) ([]verify.Digest, error) {
	digests := make([]verify.Digest, len(lines))
	for i, line := range lines {
		if err := digests[i].UnmarshalText([]byte(strings.TrimSpace(line))); err != nil {
			return nil, fmt.Errorf("--digest: %w", err)
		}
	}
	for _, path := range files {
		more, err := readDigestFile(path)
		if err != nil {
			return nil, err
		}
		digests = append(digests, more...)
	}
	return digests, nil
}

func readDigestFile(path string) (digests []verify.Digest, _ error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--digests: %w", err)
	}
	defer func() { _ = f.Close() }()                                                      // nothing was written
	lines := bufio.NewScanner(transform.NewReader(f, unicode.BOMOverride(transform.Nop))) // Windows PowerShell's >> writes UTF-16
	for number := 1; lines.Scan(); number++ {
		text, _, _ := strings.Cut(lines.Text(), "#")
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		var d verify.Digest
		if err := d.UnmarshalText([]byte(text)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		digests = append(digests, d)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(digests) == 0 {
		return nil, fmt.Errorf("%s has no digest in it: add one with fixvenue audit digest", path)
	}
	return digests, nil
}
