package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"fixvenue/sequencer/disklog"
)

func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FOLDER",
		Short: "Copy the embedded log, even while the venue runs",
		Long: `Make FOLDER, which can then be used as data_dir. It has every message that members had been sent when the
backup began, and the archive if that is in data_dir, but no tokens.
It gets its name only once it is whole and durable.`,
		Example: "  fixvenue backup --config venue.yaml /backups/$(date +%F)",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := loadConfigWithoutSecrets(cmd)
			if err != nil {
				return err
			}
			if cfg.Kafka != nil {
				return errors.New("this venue's log is in Kafka, and data_dir has none of it; for a copy of its history, use `fixvenue audit archive`")
			}
			if err := backUp(cfg.DataDir, filepath.Clean(args[0])); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is a backup of %s\n", args[0], cfg.DataDir)
			return err
		},
	}
}

func backUp(dataDir, folder string) error {
	if _, err := os.Lstat(folder); err == nil {
		return fmt.Errorf("%s exists; name a new folder", folder)
	}
	// It is not made here, since it may be a disk that is not mounted.
	if _, err := os.Stat(filepath.Dir(folder)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; make or mount it first", filepath.Dir(folder))
	}
	log, err := disklog.OpenReader(filepath.Join(dataDir, "log"))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("data_dir %s has no log; name the venue's file in --config", dataDir)
	} else if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	partial, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".partial-")
	if err != nil {
		return fmt.Errorf("making %s: %w", folder, err)
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := log.CopyTo(filepath.Join(partial, "log")); err != nil {
		return err
	}
	// The archive goes second, so that it has whatever had been pruned from the log.
	archive := filepath.Join(dataDir, "archive")
	if _, err := os.Stat(archive); !errors.Is(err, fs.ErrNotExist) {
		if err := os.CopyFS(filepath.Join(partial, "archive"), os.DirFS(archive)); err != nil {
			return fmt.Errorf("copying %s: %w", archive, err)
		}
	}
	return disklog.Rename(partial, folder)
}
