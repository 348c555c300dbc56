package venue

import (
	"fmt"
	"os"
	"path/filepath"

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
