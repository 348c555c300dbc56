package venue

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// pinThread keeps the calling thread on one CPU.
func pinThread(cpu int) error {
	var set unix.CPUSet
	if cpu >= 0 {
		set.Set(cpu)
	}
	if err := unix.SchedSetaffinity(0, &set); err != nil {
		return fmt.Errorf("--pin-cpu %d: this process may not use that CPU: %w", cpu, err)
	}
	return nil
}
