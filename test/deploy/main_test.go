// Package deploy holds what is in deploy/, and the pages about it, to the real binary.
package deploy

import (
	"os"
	"os/exec"
	"testing"

	"fixvenue/internal/sandbox"

	// Go's test cache cannot see what a built binary depends on.
	_ "fixvenue/internal/venue"
)

const root = "../../"

var binary sandbox.Binary

func TestMain(m *testing.M) { sandbox.Main(m, &binary) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns a file of the repository.
func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(root + path)
	must(t, err)
	return string(text)
}

// run returns the output of a command that must succeed.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func newVenue(t *testing.T, options sandbox.Options) *sandbox.Venue {
	t.Helper()
	v, err := sandbox.New(t.TempDir(), options)
	must(t, err)
	t.Cleanup(func() { must(t, v.Close()) })
	return v
}
