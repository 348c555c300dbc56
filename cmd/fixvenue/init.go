package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"fixvenue/config"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented configuration file to start from",
		Long:  "Write the demo venue's configuration, with comments, to FILE (default fixvenue.yaml).\nAn existing file is never overwritten.",
		Example: `  fixvenue init
  fixvenue init /etc/fixvenue/venue.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := configPath(cmd, args)
			if err != nil {
				return err
			}
			if err := createFile(path, config.DemoFile); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists and was left as it is; move it away or name another file", path)
			} else if err != nil {
				return fmt.Errorf("writing the configuration: %w", err)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(),
				"Wrote %[1]s. Edit it, then:\n  fixvenue config check %[1]s\n  fixvenue up --config %[1]s\n", path)
			return err
		},
	}
}

// createFile leaves nothing behind if it fails, since half a file would stand in the way of the next try.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
