package testredis

import "syscall"

// A test that panics or times out runs no clean-up.
func init() { attributes.Pdeathsig = syscall.SIGKILL }
