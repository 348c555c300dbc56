package testvenue

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
)

// Binary is the path of a fixvenue executable.
type Binary string

// Build compiles fixvenue into dir. It must run inside this repository.
func Build(ctx context.Context, dir string) (Binary, error) {
	path := filepath.Join(dir, "fixvenue")
	output, err := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", path, "fixvenue/cmd/fixvenue").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building fixvenue: %w\n%s", err, output)
	}
	return Binary(path), nil
}

// Up starts `fixvenue up` on a venue, and does not wait for it to be ready.
func (b Binary) Up(v *Venue) (*Process, error) { return b.Start(v, "up", "--config", v.ConfigFile) }
