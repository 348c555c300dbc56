package demo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"fixvenue/config"
)

// markFile is in a data_dir for as long as nothing but a demo has run there.
const markFile = "demo"

// checkToy refuses a venue that real members could be using.
func checkToy(cfg *config.Venue) error {
	var sign string
	switch {
	case cfg.Kafka != nil || cfg.Etcd != nil || cfg.Redis != nil:
		sign = "names Kafka, etcd or Redis"
	case !config.IsLoopback(cfg.FIX.Listen):
		sign = "has a fix.listen that is not loopback"
	case cfg.FIX.TLS != nil:
		sign = "has fix.tls"
	default:
		return nil
	}
	return fmt.Errorf("--demo trades only on a toy venue, and %s %s; run it in an empty folder, without --config", cfg.Source, sign)
}

// Claim marks a data_dir as a demo's, unless it holds the records of a venue that was not one.
func Claim(dataDir string) error {
	mark := filepath.Join(dataDir, markFile)
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	switch _, err := os.Lstat(filepath.Join(dataDir, "log")); {
	case err == nil:
		return fmt.Errorf("--demo would add simulated trades to the records in %s, which a venue has used without it; "+
			"run it in an empty folder, or with a data_dir of its own", dataDir)
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("data_dir: %w", err)
	}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return fmt.Errorf("data_dir: %w", err)
	}
	return os.WriteFile(mark, []byte("`fixvenue up --demo` may add simulated trades to the records in this folder.\n"), 0o600)
}

// Release keeps simulated traders out of a data_dir from now on. It reports whether they had been allowed in.
func Release(dataDir string) (bool, error) {
	err := os.Remove(filepath.Join(dataDir, markFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
