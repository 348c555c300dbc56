package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"fixvenue/config"
)

const defaultConfigFile = "fixvenue.yaml"

// loadConfig returns the venue in --config, else in ./fixvenue.yaml if there is one, else the demo.
func loadConfig(cmd *cobra.Command) (*config.Venue, error) {
	return loadConfigWith(cmd, config.Load)
}

// loadConfigWithoutSecrets is loadConfig for tools, which need neither members' passwords nor the venue's key.
func loadConfigWithoutSecrets(cmd *cobra.Command) (*config.Venue, error) {
	return loadConfigWith(cmd, config.LoadWithoutSecrets)
}

func loadConfigWith(cmd *cobra.Command, load func(path string) (*config.Venue, error)) (*config.Venue, error) {
	path, err := configPath(cmd, nil)
	if err != nil {
		return nil, err
	}
	// Lstat, because a dangling link is a file that went missing and not a wish for the demo.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && !cmd.Flag("config").Changed {
		return config.Demo(), nil
	}
	return load(path)
}

// configPath returns the file named by the argument if there is one, else by --config, else the default.
func configPath(cmd *cobra.Command, args []string) (string, error) {
	flag := cmd.Flag("config")
	path := defaultConfigFile
	if flag.Changed {
		path = flag.Value.String()
	}
	if len(args) > 0 {
		if flag.Changed && args[0] != path {
			return "", fmt.Errorf("both %q and --config %q name a file; give one of them", args[0], path)
		}
		path = args[0]
	}
	if path == "" {
		return "", errors.New("the configuration file's name is empty; give a path")
	}
	return path, nil
}
