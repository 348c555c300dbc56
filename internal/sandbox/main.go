package sandbox

import (
	"context"
	"os"
)

// Main is a TestMain's body: it builds fixvenue into binary, runs the tests, and removes it.
func Main(tests interface{ Run() int }, binary *Binary) {
	dir, err := os.MkdirTemp("", "fixvenue-test")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		*binary, err = Build(context.Background(), dir)
	}
	if err != nil {
		panic(err)
	}
	tests.Run()
}
