package venue

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// lockDataDir keeps a second venue out. The lock goes with the process, however that ends.
func lockDataDir(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("data_dir: %w", err)
	case !locked:
		return nil, fmt.Errorf("data_dir %s is in use by another fixvenue; stop that one, or give this one its own data_dir", dir)
	}
	return func() { _ = lock.Unlock() }, nil
}

// keptToken returns the admin token in data_dir, after making one if there is none.
func keptToken(dir string) (string, error) {
	path := filepath.Join(dir, "admin.token")
	text, _ := os.ReadFile(path) // whatever keeps it from being read keeps it from being written too
	if token := strings.TrimSpace(string(text)); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
}
