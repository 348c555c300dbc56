//go:build !linux

package disklog

import "os"

func setDirect(*os.File, bool) {}
