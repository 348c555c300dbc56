package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"fixvenue/internal/child"
)

// Binary is the path of a fixvenue executable.
type Binary string

// Build compiles fixvenue into dir, for tests. It must run inside this repository.
func Build(ctx context.Context, dir string) (Binary, error) {
	path := filepath.Join(dir, "fixvenue")
	output, err := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", path, "fixvenue/cmd/fixvenue").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building fixvenue: %w\n%s", err, output)
	}
	return Binary(path), nil
}

// Main is a TestMain's body: it builds fixvenue into binary, runs the tests, and removes it. The folder is beside the
// test's own executable, where `go test` clears up even after a panic or a time-out.
func Main(tests interface{ Run() int }, binary *Binary) {
	dir, err := os.MkdirTemp(filepath.Dir(os.Args[0]), "fixvenue-test")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		*binary, err = Build(context.Background(), dir)
	}
	if err != nil {
		panic(err)
	}
	tests.Run()
}

// Up starts `fixvenue up` on a venue, and does not wait for it to be ready.
func (b Binary) Up(v *Venue) (*Process, error) { return b.Start(v, "up", "--config", v.ConfigFile) }

// Start runs a subcommand in the venue's directory and with its variables. Kill must follow it.
func (b Binary) Start(v *Venue, args ...string) (*Process, error) {
	p, err := b.command(v, args).Start()
	return &Process{p, v.Admin}, err
}

func (b Binary) command(v *Venue, args []string) child.Command {
	return child.Command{Name: "fixvenue " + args[0], Args: append([]string{string(b)}, args...), Dir: v.Dir, Env: v.Env}
}
