//go:build !linux

package testcluster

import "syscall"

// dieWithParent has no means to do so outside Linux.
func dieWithParent() *syscall.SysProcAttr { return nil }
