package main

import (
	"fmt"
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"
)

// profileEnv names a file for a CPU profile of the whole command. It is complete once the command has ended in order.
const profileEnv = "FIXVENUE_CPU_PROFILE"

func init() {
	path := os.Getenv(profileEnv)
	if path == "" {
		return
	}
	_ = os.Unsetenv(profileEnv) // or a child would write over it
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "fixvenue: %s: %v\n", profileEnv, err)
		os.Exit(1)
	}
	cobra.OnFinalize(pprof.StopCPUProfile)
}
